# IN over ten partitions, and over five rows of one.
schema: CREATE TABLE items (id bigint, part int, value blob, PRIMARY KEY (id, part))
partitions: 20k
rows: 10
columns:
  value: {size: 100}
fill: write
operations:
  write:
    cql: INSERT INTO items (id, part, value) VALUES (?, ?, ?)
    weight: 0
  partitions:
    cql: SELECT id, value FROM items WHERE id IN ? AND part = ?
    span: 10
    expect: 10
  rows:
    cql: SELECT part, value FROM items WHERE id = ? AND part IN (?, ?, ?, ?, ?)
    expect: 5
