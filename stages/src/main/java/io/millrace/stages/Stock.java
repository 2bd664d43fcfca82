package io.millrace.stages;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Large blocks of memory that have been used and may be wanted again. A new one costs several times
 * as much as filling it: page faults if it is native, and zeroing and cache misses on the heap. The
 * newest is taken first, and the oldest dropped. Any thread may call.
 */
public final class Stock<T> implements AutoCloseable {
  /** Smaller blocks are cheap to make, and would be many to search. */
  private static final int LEAST_BYTES = 16 << 10;

  private static final int MOST_BLOCKS = 128;
  private static final int STEP_BITS = 3;

  private final ObjLongConsumer<T> release;
  private final ArrayDeque<Block<T>> blocks = new ArrayDeque<>();
  private volatile long limitBytes;
  private long bytes;

  private record Block<T>(T memory, long bytes) {}

  /** {@code release} gets each block that is dropped, with its size. */
  public Stock(long limitBytes, ObjLongConsumer<T> release) {
    this.limitBytes = limitBytes;
    this.release = release;
  }

  /** The next size that is kept, at most an eighth larger. Small sizes stay as they are. */
  public static long roundUp(long size) {
    long step = size <= LEAST_BYTES ? 1 : Long.highestOneBit(size) >> STEP_BITS;
    return (size + step - 1) & -step;
  }

  /** Whether a block of this size would be kept. One may not take the place of all others. */
  public boolean keeps(long size) {
    return size > LEAST_BYTES && size <= limitBytes / 4 && size == roundUp(size);
  }

  /** A block of just this size, with whatever it last held. */
  public @Nullable T take(long size) {
    return keeps(size) ? remove(size) : null;
  }

  private synchronized @Nullable T remove(long size) {
    for (Iterator<Block<T>> each = blocks.iterator(); each.hasNext(); ) {
      Block<T> block = each.next();
      if (block.bytes == size) {
        each.remove();
        bytes -= size;
        return block.memory;
      }
    }
    return null;
  }

  /** Takes over a block of a size that it {@link #keeps}. */
  public synchronized void give(T memory, long size) {
    blocks.addFirst(new Block<>(memory, size));
    bytes += size;
    while (bytes > limitBytes || blocks.size() > MOST_BLOCKS) {
      dropOldest();
    }
  }

  /** Drops all blocks, and any that it is given later. */
  @Override
  public synchronized void close() {
    limitBytes = 0;
    while (!blocks.isEmpty()) {
      dropOldest();
    }
  }

  private void dropOldest() {
    Block<T> block = blocks.removeLast();
    bytes -= block.bytes;
    release.accept(block.memory, block.bytes);
  }
}
