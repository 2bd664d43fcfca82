# Increments of two counters, and a read now and then.
schema: CREATE TABLE page_views (page bigint PRIMARY KEY, views counter, bytes counter)
partitions: 200k
columns:
  bytes: {values: exponential(100..100k)}
fill: increment
operations:
  increment:
    cql: UPDATE page_views SET views = views + 1, bytes = bytes + ? WHERE page = ?
    weight: 9
  read:
    cql: SELECT views, bytes FROM page_views WHERE page = ?
    expect: 1
