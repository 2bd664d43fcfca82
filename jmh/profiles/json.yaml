# Rows written and read as JSON. The plain read checks what the JSON stored.
schema: >
  CREATE TABLE people (
    id uuid PRIMARY KEY, name text, age int, score double, joined timestamp, active boolean,
    tags frozen<list<text>>)
partitions: 200k
columns:
  name: {size: 16..40}
  age: {values: gaussian(18..90)}
  score: {values: 0..1000}
fill: insert
operations:
  insert:
    cql: INSERT INTO people JSON ?
    weight: 10
  select:
    cql: SELECT JSON * FROM people WHERE id = ?
    expect: 1
    weight: 9
  plain_read:
    cql: SELECT * FROM people WHERE id = ?
    expect: 1
