package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Piece;
import io.millrace.storage.row.Row;

/**
 * Gives what the sound blocks of a file hold, forwards only. Where blocks are missing from a
 * partition, a range deletion is cut off at the last entry before the gap and taken up again at the
 * first after it: it then covers no row that it did not cover before.
 */
final class SalvageCursor extends Cursor implements AutoCloseable {
  private static final long NONE = Row.NO_TIMESTAMP;

  private final LiveFile live;
  private final BlockWalk walk;
  private final NativeBuffer partitionKey;

  /** The entries of one fragment, mended. */
  private final NativeBuffer entries;

  private final NativeBuffer lastEntry;
  private final EntryWriter writer;
  private int position;

  /** The next fragment of the walk's block, and the end of that block. */
  private long next;

  private long blockEnd;
  private boolean gap;

  /** Whether the last fragment came after a gap, and gave nothing. */
  private boolean gapGoesOn;

  /** Whether the last fragment's final entry is held back until it is known what follows it. */
  private boolean holding;

  SalvageCursor(LiveFile live, BlockWalk walk, Allocator allocator) {
    this.live = live;
    this.walk = walk;
    partitionKey = new NativeBuffer(allocator, 64);
    entries = new NativeBuffer(allocator, Disk.BLOCK);
    lastEntry = new NativeBuffer(allocator, Disk.BLOCK);
    writer = new EntryWriter(entries);
  }

  /** The partition before must have been read to its end. */
  @Override
  public Step nextPartition() {
    Step step = findFragment();
    while (step == Step.FOUND && !isServed(Fragment.token(next))) {
      next = Fragment.end(next);
      step = findFragment();
    }
    if (step == Step.FOUND) {
      token = Fragment.token(next);
      keyLength = Fragment.keyLength(next);
      partitionKey.clear();
      partitionKey.put(Fragment.key(next), keyLength);
      key = partitionKey.address();
      long first = Fragment.entries(next);
      head = Entry.isHead(first) ? first : 0;
      entries.clear();
      position = 0;
      take(true);
    }
    return step;
  }

  @Override
  public Step seek(long target, int targetLength, boolean reversed) {
    throw new UnsupportedOperationException("salvage reads forwards only");
  }

  @Override
  public Step nextEntry() {
    while (position == entries.length()) {
      if (!holding) {
        return Step.END;
      }
      Step step = findFragment();
      if (step == Step.BLOCKED) {
        return step;
      }
      entries.clear();
      position = 0;
      boolean cut = gap || gapGoesOn;
      gapGoesOn = false;
      releaseLastEntry(cut);
      if (step == Step.FOUND
          && comparePartition(Fragment.token(next), Fragment.key(next), Fragment.keyLength(next))
              == 0) {
        take(cut);
      }
    }
    entry = entries.address() + position;
    position += Entry.length(entry);
    return Step.FOUND;
  }

  @Override
  public void close() {
    partitionKey.close();
    entries.close();
    lastEntry.close();
  }

  private boolean isServed(long candidate) {
    return candidate >= live.firstToken() && live.file().serves(candidate);
  }

  private Step findFragment() {
    if (next < blockEnd) {
      return Step.FOUND;
    }
    Step step = walk.next();
    if (step != Step.BLOCKED) {
      gap = walk.takeGap();
    }
    if (step == Step.FOUND) {
      next = walk.blocks.start();
      blockEnd = walk.blocks.end();
    }
    return step;
  }

  /** Appends the next fragment's entries, but for the head. */
  private void take(boolean afterGap) {
    long at = Fragment.entries(next);
    long end = Fragment.end(next);
    openTimestamp = Fragment.openTimestamp(next);
    openDeletedAtSeconds = Fragment.openDeletedAtSeconds(next);
    holding = Fragment.continues(next);
    next = end;
    lastEntry.clear();
    at += Entry.isHead(at) ? Entry.length(at) : 0;
    if (afterGap && openTimestamp != NONE) {
      // No bound can stand between a row and its pieces, so these go with the gap.
      while (at < end && Entry.isPiece(at)) {
        at += Entry.length(at);
      }
      gapGoesOn = holding && at == end;
    }
    if (afterGap && openTimestamp != NONE && at < end) {
      if (Entry.isRow(at)) {
        putBound(at, Entry.BEFORE, NONE, 0, openTimestamp, openDeletedAtSeconds);
      } else {
        int start = entries.length();
        noteBound(at);
        putBound(at, lastKeyByte(at), NONE, 0, openTimestamp, openDeletedAtSeconds);
        at += Entry.length(at);
        if (holding && at == end) {
          lastEntry.put(entries.address() + start, entries.length() - start);
          entries.truncate(start);
        }
      }
    }
    for (; at < end; at += Entry.length(at)) {
      noteBound(at);
      (holding && at + Entry.length(at) == end ? lastEntry : entries).put(at, Entry.length(at));
    }
  }

  private void releaseLastEntry(boolean beforeGap) {
    holding = false;
    long last = lastEntry.address();
    if (lastEntry.length() == 0) {
      return;
    }
    if (!beforeGap || openTimestamp == NONE) {
      entries.put(last, lastEntry.length());
    } else if (!Entry.isBound(last)) {
      entries.put(last, lastEntry.length());
      putBound(last, Entry.AFTER, openTimestamp, openDeletedAtSeconds, NONE, 0);
    } else {
      putBound(
          last,
          lastKeyByte(last),
          Bound.timestamp(last, false),
          Bound.deletedAtSeconds(last, false),
          NONE,
          0);
    }
  }

  /**
   * Appends a bound with the key of an entry but for its last byte, unless it would say nothing.
   */
  private void putBound(
      long beside, int side, long before, long beforeSeconds, long after, long afterSeconds) {
    if (before != NONE || after != NONE) {
      int length = Entry.isPiece(beside) ? Piece.prefixLength(beside) : Entry.keyLength(beside);
      long boundKey = writer.begin(length);
      Memory.copy(Entry.key(beside), boundKey, length);
      Memory.putByte(boundKey + length - 1, side);
      writer.bound(before, beforeSeconds, after, afterSeconds);
      writer.end();
    }
  }

  private static int lastKeyByte(long entry) {
    return Memory.getByte(Entry.key(entry) + Entry.keyLength(entry) - 1);
  }
}
