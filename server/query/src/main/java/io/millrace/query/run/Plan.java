package io.millrace.query.run;

import io.millrace.protocol.wire.ResultMetadata;

/** A statement that was checked against the schema and can run. Immutable. */
public interface Plan {
  /** The columns of the result, as far as they are known before it runs. */
  default ResultMetadata result() {
    return ResultMetadata.EMPTY;
  }

  /** The marker of each partition key column, or none unless markers bind the whole key. */
  default int[] partitionKeyMarkers() {
    return new int[0];
  }
}
