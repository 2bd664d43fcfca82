package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.Arrays;

/**
 * The half of {@link FileCursor} that moves within one partition, over as many blocks as it has.
 */
abstract class PartitionCursor extends Cursor {
  private static final int KEY_BYTES = 64;

  final BlockReader blocks;

  /** The fragment that the cursor is in, or 0. */
  long fragment;

  long fragmentEnd;

  private final Allocator allocator;

  /** Whether the partition has more than one fragment. Its key is then a copy. */
  private boolean spans;

  private long keyCopy;
  private int keyCopyCapacity;

  private boolean reversed;

  /** Going forwards, the next entry. */
  private long position;

  /** Going backwards, the entries still to give, as offsets within the fragment. */
  private int[] stack = new int[16];

  private int stackSize;

  PartitionCursor(FileContext context) {
    blocks = new BlockReader(context);
    allocator = context.allocator;
  }

  /** Starts on the partition that a fragment begins. */
  final void enterPartition(long first) {
    enter(first);
    token = Fragment.token(first);
    key = Fragment.key(first);
    keyLength = Fragment.keyLength(first);
    reversed = false;
    spans = Fragment.continues(first);
    if (spans) {
      copyKey();
    }
    head = Entry.isHead(position) ? position : 0;
    boolean sole = !spans && position + Entry.length(position) == fragmentEnd;
    soleRow = sole && Entry.isRow(position) ? position : 0;
    if (head != 0 && sole && Row.isBare(head)) {
      head = 0; // A head is written before it is known that none of its pieces are left.
    }
    skipHead();
  }

  /** Moves to the partition's fragment that would hold an entry key; false to wait. */
  final boolean moveTo(long entryKey, int entryKeyLength) {
    Section section = blocks.file().section(token, key, keyLength, entryKey, entryKeyLength);
    if (!blocks.load(section)
        || !blocks.moveTo(section, token, key, keyLength, entryKey, entryKeyLength)) {
      return false;
    }
    findFragment();
    return true;
  }

  @Override
  public final Step seek(long target, int targetLength, boolean backwards) {
    if (spans && !moveTo(target, targetLength)) {
      return Step.BLOCKED;
    }
    enter(fragment);
    skipHead();
    reversed = backwards;
    stackSize = 0;
    openTimestamp = Fragment.openTimestamp(fragment);
    openDeletedAtSeconds = Fragment.openDeletedAtSeconds(fragment);
    // An entry at the target is passed going forwards, and not reached going backwards.
    int stop = backwards ? 0 : 1;
    while (position < fragmentEnd && Entry.compare(position, target, targetLength) < stop) {
      noteBound(position);
      pass();
    }
    return Step.FOUND;
  }

  @Override
  public final Step nextEntry() {
    if (reversed) {
      return previousEntry();
    }
    if (position == fragmentEnd) {
      if (!spans || !Fragment.continues(fragment)) {
        return Step.END;
      }
      if (!blocks.next()) {
        return Step.BLOCKED;
      }
      enter(blocks.start());
    }
    entry = position;
    position += Entry.length(position);
    return Step.FOUND;
  }

  /** Lets go of the file and of all memory. The cursor can be opened again. */
  public void close() {
    blocks.close();
    fragment = 0;
    freeKeyCopy();
  }

  private Step previousEntry() {
    while (stackSize == 0) {
      if (!Fragment.isContinued(fragment)) {
        return Step.END;
      }
      if (!blocks.previous()) {
        return Step.BLOCKED;
      }
      findFragment();
      skipHead();
      while (position < fragmentEnd) {
        pass();
      }
    }
    entry = fragment + stack[--stackSize];
    return Step.FOUND;
  }

  private void findFragment() {
    enter(Fragment.find(blocks.start(), blocks.end(), token, key, keyLength));
  }

  private void enter(long next) {
    fragment = next;
    fragmentEnd = Fragment.end(next);
    position = Fragment.entries(next);
  }

  private void skipHead() {
    if (Entry.isHead(position)) {
      position += Entry.length(position);
    }
  }

  private void pass() {
    if (reversed) {
      if (stackSize == stack.length) {
        stack = Arrays.copyOf(stack, 2 * stackSize);
      }
      stack[stackSize++] = (int) (position - fragment);
    }
    position += Entry.length(position);
  }

  private void copyKey() {
    if (keyCopy == 0 || keyLength > keyCopyCapacity) {
      freeKeyCopy();
      keyCopyCapacity = Math.max(keyLength, KEY_BYTES);
      keyCopy = allocator.allocate(keyCopyCapacity);
    }
    Memory.copy(key, keyCopy, keyLength);
    key = keyCopy;
  }

  private void freeKeyCopy() {
    if (keyCopy != 0) {
      allocator.free(keyCopy, keyCopyCapacity);
      keyCopy = 0;
    }
  }
}
