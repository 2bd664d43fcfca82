package io.millrace.query.system;

import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.BLOB;
import static io.millrace.protocol.types.NativeType.INET;
import static io.millrace.protocol.types.NativeType.INT;
import static io.millrace.protocol.types.NativeType.TEXT;
import static io.millrace.protocol.types.NativeType.UUID;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Table;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.SetType;
import java.util.ArrayList;
import java.util.List;

/** The keyspace {@code system}: this node, its peers, and the sizes of its tables. */
final class NodeTables {
  static final String NAME = "system";

  static final Keyspace KEYSPACE =
      Definition.keyspace(
          NAME,
          -1,
          member(new Definition("local", "this node", TEXT, "key"))
              .columns(TEXT, "bootstrapped", "cluster_name", "cql_version")
              .columns(TEXT, "native_protocol_version", "partitioner")
              .columns(INET, "broadcast_address", "listen_address", "rpc_address")
              .columns(INT, "broadcast_port", "listen_port", "rpc_port", "gossip_generation")
              .columns(new MapType(UUID, BLOB, false), "truncated_at"),
          member(new Definition("peers", "the other nodes, without their ports", INET, "peer"))
              .columns(INET, "preferred_ip", "rpc_address"),
          member(new Definition("peers_v2", "the other nodes", INET, "peer"))
              .clustering(INT, "peer_port")
              .columns(INET, "preferred_ip", "native_address")
              .columns(INT, "preferred_port", "native_port"),
          estimates(Definition.byKeyspace("size_estimates", "sizes by token range", "table_name")),
          estimates(
              Definition.byKeyspace(
                  "table_estimates", "sizes by kind of token range", "table_name", "range_type")));

  private static final double RING_SIZE = 0x1p64;

  private NodeTables() {}

  static void fill(String table, Rows rows, Catalog catalog, NodeFacts facts) {
    switch (table) {
      case "local" -> addLocal(rows, catalog, facts);
      case "size_estimates" -> addEstimates(rows, catalog, facts, List.of());
      case "table_estimates" -> {
        addEstimates(rows, catalog, facts, List.of("primary"));
        addEstimates(rows, catalog, facts, List.of("local_primary"));
      }
      default -> {} // A ring of one node has no peers.
    }
  }

  private static Definition member(Definition table) {
    return table
        .columns(TEXT, "data_center", "rack", "release_version")
        .columns(UUID, "host_id", "schema_version")
        .columns(new SetType(TEXT, false), "tokens");
  }

  private static Definition estimates(Definition table) {
    return table
        .clustering(TEXT, "range_start", "range_end")
        .columns(BIGINT, "mean_partition_size", "partitions_count");
  }

  private static void addLocal(Rows rows, Catalog catalog, NodeFacts facts) {
    rows.add("local")
        .set("bootstrapped", "COMPLETED")
        .set("broadcast_address", facts.broadcastAddress().getAddress())
        .set("broadcast_port", facts.broadcastAddress().getPort())
        .set("cluster_name", catalog.ring().clusterName())
        .set("cql_version", "3.4.7")
        .set("data_center", facts.dataCenter())
        .set("gossip_generation", (int) facts.startedAtSeconds())
        .set("host_id", catalog.ring().hostId())
        .set("listen_address", facts.listenAddress().getAddress())
        .set("listen_port", facts.listenAddress().getPort())
        .set("native_protocol_version", "5")
        .set("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner")
        .set("rack", facts.rack())
        .set("release_version", SystemTables.RELEASE_VERSION)
        .set("rpc_address", facts.clientAddress().getAddress())
        .set("rpc_port", facts.clientAddress().getPort())
        .set("schema_version", catalog.schemaVersion())
        .set("tokens", catalog.ring().tokens().stream().map(String::valueOf).toList());
  }

  /**
   * Shares each table's partitions among the ring's ranges by their widths. The range that wraps
   * around is given as two, which meet at the ring's minimum.
   */
  private static void addEstimates(
      Rows rows, Catalog catalog, NodeFacts facts, List<String> rangeType) {
    List<Long> ends = new ArrayList<>(catalog.ring().tokens());
    ends.add(Long.MIN_VALUE);
    for (Table table : catalog.tables()) {
      NodeFacts.SizeEstimate estimate = facts.estimates().apply(table);
      long partitions = estimate.partitions();
      List<String> key = new ArrayList<>(List.of(table.keyspace(), table.name()));
      key.addAll(rangeType);
      long start = Long.MIN_VALUE;
      long shared = 0;
      for (long end : ends) {
        // Rounding the running total keeps the sum exact, even for a table of a few partitions.
        double fraction = end == Long.MIN_VALUE ? 1 : end / RING_SIZE + 0.5;
        long throughEnd = Math.round(partitions * fraction);
        rows.add(key.toArray())
            .set("range_start", Long.toString(start))
            .set("range_end", Long.toString(end))
            .set("partitions_count", throughEnd - shared)
            .set("mean_partition_size", partitions == 0 ? 0 : estimate.bytes() / partitions);
        start = end;
        shared = throughEnd;
      }
    }
  }
}
