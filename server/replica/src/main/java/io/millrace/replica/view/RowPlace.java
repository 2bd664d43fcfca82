package io.millrace.replica.view;

import io.millrace.replica.PartitionId;
import io.millrace.storage.row.Entry;
import java.util.List;

/** Where a row is: its partition, and the two bounds of a slice that holds only it. */
public record RowPlace(PartitionId partition, List<byte[]> bounds) {
  static RowPlace of(PartitionId partition, byte[] rowKey) {
    return new RowPlace(
        partition, List.of(bound(rowKey, Entry.BEFORE), bound(rowKey, Entry.AFTER)));
  }

  static byte[] bound(byte[] rowKey, int kind) {
    byte[] bound = rowKey.clone();
    bound[bound.length - 1] = (byte) kind;
    return bound;
  }
}
