package io.millrace.stages;

import java.time.Instant;

/** Time, handed in so that a test can step it by hand. Any thread may call. */
public interface Clock {
  /** Monotonic time, for intervals only. */
  long nanoTime();

  /** Wall time, for timestamps and expiry. */
  long epochMicros();

  static Clock system() {
    return new Clock() {
      @Override
      public long nanoTime() {
        return System.nanoTime();
      }

      @Override
      public long epochMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
      }
    };
  }
}
