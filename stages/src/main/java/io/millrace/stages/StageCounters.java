package io.millrace.stages;

/** A stage's totals since the start. Its shard bumps them; any thread may read them. */
public final class StageCounters {
  private long items;
  private long batches;
  private long waitNs;
  private long runNs;

  void record(int batchSize, long batchWaitNs, long batchRunNs) {
    items += batchSize;
    batches++;
    waitNs += batchWaitNs;
    runNs += batchRunNs;
  }

  public long items() {
    return items;
  }

  public long batches() {
    return batches;
  }

  /** The time that items spent queued, summed over items. */
  public long waitNs() {
    return waitNs;
  }

  /** The time spent in the handler. */
  public long runNs() {
    return runNs;
  }
}
