package io.millrace.replica;

import io.millrace.storage.row.Mutation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A partition of a table, as the key of a map. */
@SuppressWarnings("ArrayRecordComponent") // Compared by content, and never changed.
public record PartitionId(int table, long token, byte[] key) {
  public static PartitionId of(long mutation) {
    return new PartitionId(
        Mutation.table(mutation), Mutation.token(mutation), Mutation.copyKey(mutation));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionId that
        && table == that.table
        && token == that.token
        && Arrays.equals(key, that.key);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(token) + table;
  }
}
