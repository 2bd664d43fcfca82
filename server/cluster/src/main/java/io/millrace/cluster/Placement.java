package io.millrace.cluster;

import io.millrace.catalog.Replication;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import org.jspecify.annotations.Nullable;

/**
 * How many replicas a keyspace asks for. A lone node is one of them, so it can meet only the
 * consistency levels that need no more than that.
 *
 * @param total in the whole cluster
 * @param local in this node's data centre
 */
public record Placement(int total, int local) {
  public static Placement of(Replication replication, String dataCenter) {
    return new Placement(replication.totalFactor(), replication.factorIn(dataCenter));
  }

  /** The number of replicas that must answer. */
  public int required(Consistency level) {
    return switch (level) {
      case ANY, ONE, LOCAL_ONE -> 1;
      case TWO -> 2;
      case THREE -> 3;
      case QUORUM, SERIAL, EACH_QUORUM -> total / 2 + 1;
      case LOCAL_QUORUM, LOCAL_SERIAL -> local / 2 + 1;
      case ALL -> Math.max(1, total);
    };
  }

  /** The error to answer with if too few replicas are alive. */
  public @Nullable CqlException unavailable(Consistency level) {
    int alive = Math.min(local, 1);
    int required = required(level);
    return required > alive ? CqlException.unavailable(level, required, alive) : null;
  }
}
