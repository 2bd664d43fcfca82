package io.millrace.storage.merge;

import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.Arrays;

/** One partition whose entries lie side by side in memory. A seek walks them: runs are short. */
public final class RunCursor extends Cursor {
  private long first;
  private long end;
  private long next;
  private boolean unvisited;
  private boolean reversed;

  /** Entries have no trailer to walk back by, so a reversed seek notes where each one starts. */
  private int[] offsets = new int[16];

  private int offsetCount;

  /** The key and the entries must stay in place while the cursor is used. */
  public void open(long token, long key, int keyLength, long entries, int length) {
    this.token = token;
    this.key = key;
    this.keyLength = keyLength;
    head = length > 0 && Entry.isHead(entries) ? entries : 0;
    first = head == 0 ? entries : entries + Entry.length(head);
    end = entries + length;
    next = first;
    reversed = false;
    unvisited = true;
  }

  @Override
  public Step nextPartition() {
    Step step = unvisited ? Step.FOUND : Step.END;
    unvisited = false;
    return step;
  }

  @Override
  public Step seek(long target, int targetLength, boolean reversed) {
    this.reversed = reversed;
    offsetCount = 0;
    openTimestamp = Row.NO_TIMESTAMP;
    openDeletedAtSeconds = 0;
    int passBelow = reversed ? 0 : 1;
    for (next = first;
        next < end && Entry.compare(next, target, targetLength) < passBelow;
        next += Entry.length(next)) {
      noteBound(next);
      if (reversed) {
        if (offsetCount == offsets.length) {
          offsets = Arrays.copyOf(offsets, 2 * offsetCount);
        }
        offsets[offsetCount++] = (int) (next - first);
      }
    }
    return Step.FOUND;
  }

  @Override
  public Step nextEntry() {
    if (reversed ? offsetCount == 0 : next == end) {
      return Step.END;
    }
    if (reversed) {
      entry = first + offsets[--offsetCount];
    } else {
      entry = next;
      next += Entry.length(next);
    }
    return Step.FOUND;
  }
}
