package io.millrace.jmh;

import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A memtable of 2,000 time series, which gain rows in turn until each has 1,000. */
public class WideMemtableBenchmark extends MemoryShard {
  private static final int SERIES = 2000;
  private static final int ROWS = SERIES * 1000;
  private static final int ROW_KEY_BYTES = 1 + Long.BYTES + 1;

  /** Whether each new row sorts before the others. */
  @Param({"false", "true"})
  public boolean descending;

  private long written;

  @Setup
  public void fill() {
    prepare(ROW_KEY_BYTES);
    while (written < ROWS) {
      append();
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void append() {
    if (written == ROWS) {
      replaceMemtable();
      written = 0;
    }
    for (int i = 0; i < BATCH; i++) {
      addressRow(i, written++);
    }
    prefetch();
    applyBatch();
  }

  @Benchmark
  public long readFirst100() {
    openPartition(addressRow(0, random.nextInt(SERIES)));
    return readRows(100);
  }

  @Benchmark
  public long readOne() {
    long mutation = addressRow(0, random.nextInt(ROWS));
    openPartition(mutation);
    merge.seek(Entry.key(Mutation.entries(mutation)), ROW_KEY_BYTES - 1, false);
    return readRows(1);
  }

  private long addressRow(int index, long row) {
    long mutation = address(index, row % SERIES, hash(row % SERIES));
    long time = descending ? ~(row / SERIES) : row / SERIES;
    Memory.putLong(Entry.key(Mutation.entries(mutation)) + 1, Long.reverseBytes(time));
    return mutation;
  }
}
