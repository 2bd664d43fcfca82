package io.millrace.query.run;

import io.millrace.protocol.wire.ArraySource;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.where.Combinations;
import io.millrace.query.where.Intervals;
import io.millrace.replica.ClusteringKey;

/** Space in which a statement works out its keys. Nothing in it outlives one step of a stage. */
public record Workspace(
    Combinations partitions,
    Combinations rows,
    Intervals intervals,
    ClusteringKey rowKey,
    WireWriter partitionKey,
    WireWriter values,
    WireWriter cellValue) {
  private static final int KEPT_BYTES = 16 << 10;

  public Workspace(ArraySource arrays) {
    this(
        new Combinations(),
        new Combinations(),
        new Intervals(),
        new ClusteringKey(),
        new WireWriter(64),
        new WireWriter(256),
        new WireWriter(256, null, arrays));
  }

  /** The writer for values, emptied. */
  public WireWriter freshValues() {
    values.reset(KEPT_BYTES);
    return values;
  }
}
