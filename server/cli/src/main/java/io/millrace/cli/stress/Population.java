package io.millrace.cli.stress;

import java.util.stream.LongStream;

/** The rows that a fill writes. Partitions, and the rows of each, are numbered from 0. */
record Population(long partitions, Distribution rows, Access access) {
  static final long MAX_ROWS = Integer.MAX_VALUE;

  /** How requests choose among the partitions. */
  enum Access {
    UNIFORM,
    GAUSSIAN,
    EXPONENTIAL,
    ZIPF,
    SEQUENTIAL
  }

  long rowsOf(long partition) {
    return rows.sample(partition);
  }

  long totalRows() {
    return rows.min() == rows.max()
        ? (long) ((double) partitions * rows.min())
        : LongStream.range(0, partitions).map(this::rowsOf).sum();
  }

  /** The partition some steps on. From one of the population, it stays within the population. */
  long partitionAfter(long partition, int steps) {
    return steps > 0 && partition < partitions
        ? (partition + steps) % partitions
        : partition + steps;
  }

  /** As {@link #partitionAfter}, among the rows of a partition. */
  long rowAfter(long partition, long row, int steps) {
    return steps > 0 && row < rowsOf(partition) ? (row + steps) % rowsOf(partition) : row + steps;
  }
}
