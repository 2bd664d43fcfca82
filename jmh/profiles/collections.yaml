# Updates of single elements. Tags and keys come from small ranges, so sets and maps stay small.
schema: >
  CREATE TABLE accounts (
    id bigint PRIMARY KEY, name text, tags set<text>, settings map<int, text>, visits list<timestamp>)
partitions: 200k
columns:
  tags: {elements: 1, values: 1..16}
  settings: {elements: 2, values: 1..8}
  visits: {elements: 1}
fill: create
operations:
  create:
    cql: INSERT INTO accounts (id, name, tags, settings, visits) VALUES (?, ?, ?, ?, ?)
    weight: 1
  add_tag:
    cql: UPDATE accounts SET tags = tags + ? WHERE id = ?
    weight: 5
  remove_tag:
    cql: UPDATE accounts SET tags = tags - ? WHERE id = ?
    weight: 3
  put_setting:
    cql: UPDATE accounts SET settings[?] = ? WHERE id = ?
    weight: 5
  append_visit:
    cql: UPDATE accounts SET visits = visits + ? WHERE id = ?
    weight: 5
  read:
    cql: SELECT * FROM accounts WHERE id = ?
    expect: 1
