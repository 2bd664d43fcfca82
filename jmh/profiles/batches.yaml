# Batches of ten rows: unlogged within one partition, and logged over ten.
schema: CREATE TABLE order_lines (id bigint, line int, item text, quantity int, PRIMARY KEY (id, line))
partitions: 20k
rows: 10
columns:
  item: {size: 40}
  quantity: {values: 1..20}
fill: unlogged
operations:
  unlogged:
    cql: &insert INSERT INTO order_lines (id, line, item, quantity) VALUES (?, ?, ?, ?)
    batch: 10
    weight: 10
  logged:
    cql: *insert
    batch: 10
    batch_type: logged
    batch_over: partitions
    weight: 9
  read:
    cql: SELECT line, item, quantity FROM order_lines WHERE id = ?
    expect: partition
