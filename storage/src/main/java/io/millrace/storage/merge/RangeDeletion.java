package io.millrace.storage.merge;

import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Row;

/** The deletion in force over a stretch of rows, or none. Mutable, so that cursors can reuse it. */
public final class RangeDeletion {
  private long timestamp = Row.NO_TIMESTAMP;
  private long seconds;

  /** Whether the first deletion wins over the second: the newer, and then the one made later. */
  public static boolean supersedes(
      long timestamp, long seconds, long otherTimestamp, long otherSeconds) {
    return timestamp != otherTimestamp ? timestamp > otherTimestamp : seconds > otherSeconds;
  }

  public long timestamp() {
    return timestamp;
  }

  /** When the deletion was made; 0 for none. */
  public long seconds() {
    return seconds;
  }

  public boolean exists() {
    return timestamp != Row.NO_TIMESTAMP;
  }

  public void clear() {
    set(Row.NO_TIMESTAMP, 0);
  }

  public void set(long newTimestamp, long newSeconds) {
    timestamp = newTimestamp;
    seconds = exists() ? newSeconds : 0;
  }

  public void set(RangeDeletion other) {
    set(other.timestamp, other.seconds);
  }

  /** Takes the deletion on one side of a bound. */
  public void setSide(long bound, boolean after) {
    set(Bound.timestamp(bound, after), Bound.deletedAtSeconds(bound, after));
  }

  /** Becomes the other deletion if that one wins. */
  public void raiseTo(RangeDeletion other) {
    raiseTo(other.timestamp, other.seconds);
  }

  public void raiseTo(long otherTimestamp, long otherSeconds) {
    if (supersedes(otherTimestamp, otherSeconds, timestamp, seconds)) {
      set(otherTimestamp, otherSeconds);
    }
  }

  public boolean isSameAs(RangeDeletion other) {
    return timestamp == other.timestamp && seconds == other.seconds;
  }
}
