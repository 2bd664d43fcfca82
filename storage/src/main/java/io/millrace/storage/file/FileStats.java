package io.millrace.storage.file;

import io.millrace.stages.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What a file says of itself. It is stored as these numbers, in this order, each an i64.
 *
 * @param run shared by the files that one job wrote
 * @param minStripe the least, unsigned, of its tokens shifted as {@link Sharding} does. With the
 *     greatest, this says which shards own its data under any shard count.
 * @param expiringEntries how many entries hold a deletion or something that expires
 * @param minExpirySeconds the first second at which something was deleted or expires
 * @param maxExpirySeconds the last such second
 * @param permanentEntries how many entries hold something that never expires
 * @param maxBlockBytes the greatest stored length of a data block
 */
public record FileStats(
    long run,
    long createdSeconds,
    long minToken,
    long maxToken,
    long minStripe,
    long maxStripe,
    long minTimestamp,
    long maxTimestamp,
    long partitions,
    long entries,
    long expiringEntries,
    long permanentEntries,
    long minExpirySeconds,
    long maxExpirySeconds,
    long maxBlockBytes,
    KeySpan keys) {
  static final int BYTES = 15 * Long.BYTES + KeySpan.BYTES;

  /** Whether all in the file was deleted, or expired, before this second. */
  public boolean isExpired(long gcBeforeSeconds) {
    return permanentEntries == 0 && maxExpirySeconds < gcBeforeSeconds;
  }

  /** Estimates the entries that hold something older than this second, from an even spread. */
  public double droppableEntries(long gcBeforeSeconds) {
    if (expiringEntries == 0) {
      return 0;
    }
    double share =
        (gcBeforeSeconds - minExpirySeconds) / (maxExpirySeconds - minExpirySeconds + 1.0);
    return expiringEntries * Math.clamp(share, 0, 1);
  }

  static FileStats read(long address) {
    ByteBuffer in = Memory.view(address, BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return new FileStats(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        new KeySpan(in.getLong(), in.getLong(), in.getLong(), in.getLong()));
  }

  void put(long address) {
    ByteBuffer out = Memory.view(address, BYTES).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(run).putLong(createdSeconds);
    out.putLong(minToken).putLong(maxToken).putLong(minStripe).putLong(maxStripe);
    out.putLong(minTimestamp).putLong(maxTimestamp);
    out.putLong(partitions).putLong(entries).putLong(expiringEntries).putLong(permanentEntries);
    out.putLong(minExpirySeconds).putLong(maxExpirySeconds).putLong(maxBlockBytes);
    out.putLong(keys.leastHigh()).putLong(keys.leastLow());
    out.putLong(keys.greatestHigh()).putLong(keys.greatestLow());
  }
}
