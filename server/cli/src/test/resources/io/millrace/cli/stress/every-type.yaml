# Every type, in keys and outside them, written in each way and read in each way.
schema:
  - CREATE TYPE address (street text, "Zip" int, floors frozen<set<tinyint>>)
  - >
    CREATE TABLE things (
      id uuid, region text, day date, at timeuuid, note text static,
      a ascii, b bigint, c blob, d boolean, e decimal, f double, g duration, h float, i inet,
      j int, k smallint, l time, m timestamp, n tinyint, o varint,
      p list<text>, q set<int>, r map<text, frozen<list<double>>>, s tuple<int, text, uuid>,
      t address, u vector<float, 3>, v frozen<map<int, frozen<address>>>, "Mixed" text,
      PRIMARY KEY ((id, region), day, at))
    WITH CLUSTERING ORDER BY (day DESC, at ASC) AND comment = 'Mine';
partitions: 12
rows: uniform(3..6)
columns:
  region: {size: 4, values: zipf(1..3)}
  a: {size: 0..40}
  c: {size: gaussian(1..300)}
  j: {values: -5..5}
  q: {elements: 1..8, values: 1..6}
  most: {values: 2}
fill: insert
operations:
  insert: &insert >
    INSERT INTO things (id, region, day, at, note, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o,
      p, q, r, s, t, u, v, "Mixed") /* a comment? */
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, :"Mixed")
  json: INSERT INTO things JSON ?
  batch:
    cql: UPDATE things SET b = ?, q = ? WHERE id = ? AND region = ? AND day = ? AND at = ?
    batch: 3
    batch_type: logged
  written_batch: >
    BEGIN UNLOGGED BATCH
      UPDATE things SET note = :note WHERE id = :id AND region = :region;
      UPDATE things SET a = ? WHERE id = ? AND region = ? AND day = ? AND at = ?;
    APPLY BATCH
  row:
    cql: SELECT * FROM things WHERE id = ? AND region = ? AND day = ? AND at = ?
    expect: 1
  limited:
    cql: SELECT day, at, c AS renamed FROM things WHERE id = ? AND region = ? LIMIT :most
    expect: 2
  listed:
    cql: SELECT day, at, note, b FROM things WHERE id = ? AND region = ? AND day IN ?
    span: 3
    expect: 3
  scan:
    cql: SELECT * FROM things
    page_size: 7
    expect: all
