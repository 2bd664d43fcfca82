package io.millrace.storage.file;

import io.millrace.storage.Sharding;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Row;

/** Gathers the {@link FileStats} of a file as it is written. */
final class StatsCollector {
  private final Row row = new Row();
  private final KeySpan.Collector keys = new KeySpan.Collector();
  private long minToken;
  private long maxToken;

  // The stripes have their top bit flipped, so that signed order is their unsigned order.
  private long minStripe = Long.MAX_VALUE;
  private long maxStripe = Long.MIN_VALUE;

  private long minTimestamp = Long.MAX_VALUE;
  private long maxTimestamp = Long.MIN_VALUE;
  private long partitions;
  private long entries;
  private long expiringEntries;
  private long permanentEntries;
  private long minExpirySeconds = Row.NEVER;
  private long maxExpirySeconds;
  private long maxBlockBytes;

  private boolean expires;
  private boolean stays;

  /** Whether the partition before had this token. */
  boolean endsWith(long token) {
    return partitions > 0 && maxToken == token;
  }

  void partition(long token) {
    if (partitions++ == 0) {
      minToken = token;
    }
    maxToken = token;
    long stripe = (token << Sharding.IGNORED_TOP_BITS) ^ Long.MIN_VALUE;
    minStripe = Math.min(minStripe, stripe);
    maxStripe = Math.max(maxStripe, stripe);
  }

  /** Takes a head or a row. */
  void row(long entry) {
    keys.add(entry);
    long plainTimestamp = Row.plainTimestamp(entry);
    if (plainTimestamp != Row.NO_TIMESTAMP) {
      timestamp(plainTimestamp);
      entries++;
      permanentEntries++;
    } else {
      mixedRow(entry);
    }
  }

  void bound(long entry) {
    keys.add(entry);
    part(Bound.timestamp(entry, false), Bound.deletedAtSeconds(entry, false));
    part(Bound.timestamp(entry, true), Bound.deletedAtSeconds(entry, true));
    endEntry();
  }

  void block(int storedLength) {
    maxBlockBytes = Math.max(maxBlockBytes, storedLength);
  }

  FileStats build(long run, long createdSeconds) {
    return new FileStats(
        run,
        createdSeconds,
        minToken,
        maxToken,
        minStripe ^ Long.MIN_VALUE,
        maxStripe ^ Long.MIN_VALUE,
        minTimestamp,
        maxTimestamp,
        partitions,
        entries,
        expiringEntries,
        permanentEntries,
        minExpirySeconds,
        maxExpirySeconds,
        maxBlockBytes,
        keys.build());
  }

  private void mixedRow(long entry) {
    row.wrap(entry);
    if (row.hasMarker()) {
      part(row.timestamp(), row.expirySeconds());
    }
    part(row.deletionTimestamp(), row.deletedAtSeconds());
    while (row.nextCell()) {
      part(row.cellTimestamp(), row.cellExpirySeconds());
    }
    endEntry();
  }

  private void part(long timestamp, long expirySeconds) {
    if (timestamp == Row.NO_TIMESTAMP) {
      return;
    }
    timestamp(timestamp);
    if (expirySeconds == Row.NEVER) {
      stays = true;
    } else {
      expires = true;
      minExpirySeconds = Math.min(minExpirySeconds, expirySeconds);
      maxExpirySeconds = Math.max(maxExpirySeconds, expirySeconds);
    }
  }

  private void endEntry() {
    entries++;
    expiringEntries += expires ? 1 : 0;
    permanentEntries += stays ? 1 : 0;
    expires = false;
    stays = false;
  }

  private void timestamp(long timestamp) {
    minTimestamp = Math.min(minTimestamp, timestamp);
    maxTimestamp = Math.max(maxTimestamp, timestamp);
  }
}
