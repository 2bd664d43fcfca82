# Lightweight transactions: two that must apply, and one whose condition fails.
schema: CREATE TABLE leases (id bigint PRIMARY KEY, owner text, note text)
partitions: 200k
fill: write
operations:
  write:
    cql: INSERT INTO leases (id, owner, note) VALUES (?, ?, ?)
    weight: 0
  claim_new:
    cql: &claim INSERT INTO leases (id, owner, note) VALUES (?, ?, ?) IF NOT EXISTS
    target: new_partition
    expect: applied
    weight: 2
  claim_taken:
    cql: *claim
  renew:
    cql: UPDATE leases SET note = ? WHERE id = ? IF owner = ?
    expect: applied
    weight: 2
