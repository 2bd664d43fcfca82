package io.millrace.storage.merge;

import io.millrace.stages.Memory;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;

/**
 * A source of partitions in token and then key order, and of each one's entries in either
 * direction. Which partitions it gives (one, a range, all) is settled by whoever opens it.
 *
 * <p>A step leaves what it found in the fields below, so that reading it takes no virtual call.
 * Only the shard's thread may call.
 */
public abstract class Cursor {
  protected long token;
  protected long key;
  protected int keyLength;
  protected long head;
  protected long soleRow;
  protected long entry;
  protected long openTimestamp = Row.NO_TIMESTAMP;
  protected long openDeletedAtSeconds;

  /** A source that knows a limit lowers this, and is then left unread under a newer deletion. */
  protected long maxTimestamp = Long.MAX_VALUE;

  /**
   * Leaves what is unread of this partition and moves to the next, setting the token, key and head.
   * The cursor then faces forwards, before the first row or bound, so that reading a whole
   * partition needs no seek. A partition may turn out to hold nothing at all.
   */
  public abstract Step nextPartition();

  /**
   * Makes {@link #nextEntry} give the rows and bounds that lie strictly beyond the target in the
   * given direction, and sets the range deletion that is in force just beyond it. A partition may
   * be sought any number of times, also after its END.
   *
   * @param target a row's or a bound's key, never empty, which need only last for the call
   * @return FOUND, even if no entry lies beyond the target, or BLOCKED
   */
  public abstract Step seek(long target, int targetLength, boolean reversed);

  /** Moves to the next row or bound of the partition. END may be asked for again. */
  public abstract Step nextEntry();

  /** Moves to the partition that another cursor has found. */
  protected final void follow(Cursor other) {
    token = other.token;
    key = other.key;
    keyLength = other.keyLength;
  }

  /** Going forwards: if the entry is a bound, takes the deletion that is in force after it. */
  protected final void noteBound(long candidate) {
    if (Entry.isBound(candidate)) {
      openTimestamp = Bound.timestamp(candidate, true);
      openDeletedAtSeconds = Bound.deletedAtSeconds(candidate, true);
    }
  }

  public final long token() {
    return token;
  }

  /** The partition's key, valid until the next {@link #nextPartition}. */
  public final long key() {
    return key;
  }

  public final int keyLength() {
    return keyLength;
  }

  /** The partition's head entry, or 0 if it has none. Valid until the next step of any kind. */
  public final long head() {
    return head;
  }

  /**
   * The partition's row, if the source knows that it has just that one entry; or else 0. It spares
   * two calls of {@link #nextEntry} through every layer. Valid as long as {@link #head} is.
   */
  public final long soleRow() {
    return soleRow;
  }

  /** The contiguous entry that {@link #nextEntry} found. Valid until the next step of any kind. */
  public final long entry() {
    return entry;
  }

  /** Right after a seek: the range deletion in force there, or {@link Row#NO_TIMESTAMP}. */
  public final long openTimestamp() {
    return openTimestamp;
  }

  public final long openDeletedAtSeconds() {
    return openDeletedAtSeconds;
  }

  /** No write or deletion in this source has a greater timestamp. */
  public final long maxTimestamp() {
    return maxTimestamp;
  }

  /** Compares this cursor's partition with another: by signed token, then by unsigned key bytes. */
  public final int comparePartition(long otherToken, long otherKey, int otherKeyLength) {
    return token != otherToken
        ? Long.compare(token, otherToken)
        : Memory.compare(key, keyLength, otherKey, otherKeyLength);
  }
}
