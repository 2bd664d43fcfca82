# Series that grow at their newest end, which is also where they are read most.
schema: >
  CREATE TABLE time_series (series bigint, at timestamp, value blob, PRIMARY KEY (series, at))
  WITH CLUSTERING ORDER BY (at DESC)
partitions: 10k
rows: 100
columns:
  value: {size: 100}
fill: write
operations:
  write:
    cql: &insert INSERT INTO time_series (series, at, value) VALUES (?, ?, ?)
    weight: 0
  append:
    cql: *insert
    target: new_row
    weight: 2
  newest:
    cql: SELECT at, value FROM time_series WHERE series = ? LIMIT 100
    expect: partition
  point:
    cql: SELECT value FROM time_series WHERE series = ? AND at = ?
    expect: 1
