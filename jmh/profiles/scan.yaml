# Pages through a whole table. Each request is a full scan, so run few at once:
#   --connections 4 --depth 1
schema: CREATE TABLE readings (sensor bigint, number int, value blob, PRIMARY KEY (sensor, number))
partitions: 50k
rows: 10
columns:
  value: {size: 100}
fill: write
operations:
  write:
    cql: INSERT INTO readings (sensor, number, value) VALUES (?, ?, ?)
    batch: 10
    weight: 0
  scan:
    cql: SELECT * FROM readings
    page_size: 5000
    expect: all
