package io.millrace.query.run;

/**
 * One shard's timestamps for writes that bring none: the wall time, but for each partition later
 * than the last. A single counter would run ahead of the clock above a million writes a second.
 */
public final class Timestamps {
  private static final int BUCKETS = 512;

  private final long[] lastMicros = new long[BUCKETS];
  private long floorMicros;
  private long highestMicros;

  /** For a write to one partition. */
  public long next(long token, long nowMicros) {
    int bucket = (int) token & (BUCKETS - 1);
    long micros = Math.max(nowMicros, Math.max(floorMicros, lastMicros[bucket]) + 1);
    lastMicros[bucket] = micros;
    highestMicros = Math.max(highestMicros, micros);
    return micros;
  }

  /** For a write to any partitions. */
  public long next(long nowMicros) {
    highestMicros = Math.max(nowMicros, highestMicros + 1);
    floorMicros = highestMicros;
    return floorMicros;
  }
}
