# Reads and writes of whole rows of 100 bytes, by key.
schema: CREATE TABLE key_value (key bigint PRIMARY KEY, value blob)
partitions: 1M
columns:
  value: {size: 100}
fill: write
operations:
  write: INSERT INTO key_value (key, value) VALUES (?, ?)
  read:
    cql: SELECT value FROM key_value WHERE key = ?
    expect: 1
