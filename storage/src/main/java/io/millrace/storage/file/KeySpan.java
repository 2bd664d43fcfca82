package io.millrace.storage.file;

import io.millrace.storage.row.Entry;

/**
 * The least and the greatest entry key in a file, over all its partitions, each cut or padded with
 * zeros to 16 bytes. In a time series, most files lie wholly to one side of a read.
 */
public record KeySpan(long leastHigh, long leastLow, long greatestHigh, long greatestLow) {
  static final int BYTES = 4 * Long.BYTES;

  /** The span of a file that any read of one of its partitions must open. */
  static final KeySpan ALL = new KeySpan(0, 0, -1, -1);

  public boolean isAll() {
    return leastHigh == 0;
  }

  /** Gathers the span of a file as it is written. */
  static final class Collector {
    private long leastHigh = -1;
    private long leastLow = -1;
    private long greatestHigh;
    private long greatestLow;

    /** Keys with no clustering value span all: a head's deletion covers every row, for one. */
    void add(long entry) {
      if (leastHigh == 0) {
        return;
      }
      int length = Entry.keyLength(entry);
      long high = length <= 1 ? 0 : Entry.prefix(Entry.key(entry), length, 0);
      long low = Entry.prefix(Entry.key(entry), length, Long.BYTES);
      if (isBelow(high, low, leastHigh, leastLow)) {
        leastHigh = high;
        leastLow = low;
      }
      if (isBelow(greatestHigh, greatestLow, high, low)) {
        greatestHigh = high;
        greatestLow = low;
      }
    }

    KeySpan build() {
      return leastHigh == 0 || greatestHigh == -1
          ? ALL
          : new KeySpan(leastHigh, leastLow, greatestHigh, greatestLow);
    }

    private static boolean isBelow(long high, long low, long otherHigh, long otherLow) {
      return high == otherHigh
          ? Long.compareUnsigned(low, otherLow) < 0
          : Long.compareUnsigned(high, otherHigh) < 0;
    }
  }
}
