package io.millrace.stages;

/** Time, handed in so that a test can step it by hand. Any thread may call. */
public interface Clock {
  /** Monotonic time, for intervals only. */
  long nanoTime();

  /** Wall time, for timestamps and expiry. */
  long epochMillis();

  static Clock system() {
    return new Clock() {
      @Override
      public long nanoTime() {
        return System.nanoTime();
      }

      @Override
      public long epochMillis() {
        return System.currentTimeMillis();
      }
    };
  }
}
