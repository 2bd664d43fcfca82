package io.millrace.storage.model;

import io.millrace.storage.row.Row;

/** A deletion of a partition, a range or a row. The greater of two wins. */
public record Deletion(long timestamp, long seconds) implements Comparable<Deletion> {
  public static final Deletion NONE = new Deletion(Row.NO_TIMESTAMP, 0);

  public static Deletion of(long timestamp, long seconds) {
    return timestamp == Row.NO_TIMESTAMP ? NONE : new Deletion(timestamp, seconds);
  }

  public boolean covers(long otherTimestamp) {
    return otherTimestamp <= timestamp;
  }

  public Deletion max(Deletion other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public int compareTo(Deletion other) {
    int order = Long.compare(timestamp, other.timestamp);
    return order != 0 ? order : Long.compare(seconds, other.seconds);
  }

  @Override
  public String toString() {
    return equals(NONE) ? "-" : "deleted@" + timestamp + "/" + seconds;
  }
}
