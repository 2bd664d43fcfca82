package io.millrace.query.system;

import io.millrace.catalog.Table;
import java.net.InetSocketAddress;
import java.util.function.Function;

/**
 * What the system tables say about this node, beyond what the catalog holds.
 *
 * @param clientAddress where clients reach the node
 * @param listenAddress where the node listens for peers
 * @param broadcastAddress where peers reach the node
 * @param startedAtSeconds since the epoch
 * @param estimates called on the thread that asks for the rows of the estimate tables
 */
public record NodeFacts(
    InetSocketAddress clientAddress,
    InetSocketAddress listenAddress,
    InetSocketAddress broadcastAddress,
    String dataCenter,
    String rack,
    long startedAtSeconds,
    Function<Table, SizeEstimate> estimates) {

  /** Roughly how much of a table the whole node holds. */
  public record SizeEstimate(long partitions, long bytes) {}
}
