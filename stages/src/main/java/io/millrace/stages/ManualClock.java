package io.millrace.stages;

/**
 * A clock for simulations. Time passes when it is told to, and by a fixed step at each reading, so
 * that work which runs until a deadline ends at the same point on every run.
 */
public final class ManualClock implements Clock {
  private final long startMillis;
  private final long stepNs;
  private long nowNs;

  public ManualClock(long startMillis, long stepNs) {
    this.startMillis = startMillis;
    this.stepNs = stepNs;
  }

  public void advance(long elapsedNs) {
    nowNs += elapsedNs;
  }

  @Override
  public long nanoTime() {
    nowNs += stepNs;
    return nowNs;
  }

  @Override
  public long epochMicros() {
    return startMillis * 1000 + nowNs / 1000;
  }
}
