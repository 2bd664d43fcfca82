package io.millrace.storage.cache;

import io.millrace.stages.Memory;
import io.millrace.storage.memory.ChunkPool;
import org.agrona.collections.LongArrayQueue;

/**
 * Items in order of arrival, packed in extents that leave whole. An extent is a chunk of the pool,
 * or a larger or smaller allocation that holds one big item.
 *
 * <pre>
 * extent:  i32 capacity | i32 bytes filled | i64 the cache's time when it was queued | items
 * </pre>
 */
final class ExtentQueue implements AutoCloseable {
  /** A larger item could waste too much of a chunk's end. */
  static final int MAX_PACKED_BYTES = ChunkPool.CHUNK_BYTES / 3;

  private static final int FILLED = 4;
  private static final int QUEUED_AT = 8;
  private static final int HEADER_BYTES = 16;

  private final ChunkPool pool;
  private final LongArrayQueue extents = new LongArrayQueue();

  /** The chunk that is being filled, which is in the queue already; or 0. */
  private long open;

  private long bytes;

  ExtentQueue(ChunkPool pool) {
    this.pool = pool;
  }

  static long firstItem(long extent) {
    return extent + HEADER_BYTES;
  }

  static long end(long extent) {
    return extent + Memory.getInt(extent + FILLED);
  }

  static boolean holdsOneBigItem(long extent) {
    return Item.size(firstItem(extent)) > MAX_PACKED_BYTES;
  }

  private static int capacity(long extent) {
    return Memory.getInt(extent);
  }

  /** The memory that appending an item of this size would add. */
  int growth(int size) {
    if (size > MAX_PACKED_BYTES) {
      return HEADER_BYTES + size;
    }
    return open != 0 && end(open) + size <= open + ChunkPool.USABLE_BYTES
        ? 0
        : ChunkPool.CHUNK_BYTES;
  }

  long append(int size, long now) {
    long extent = open;
    int capacity = growth(size);
    if (capacity > 0) {
      if (size > MAX_PACKED_BYTES) {
        extent = pool.allocator().allocate(capacity);
      } else {
        extent = pool.take();
        open = extent;
      }
      Memory.putInt(extent, capacity);
      Memory.putInt(extent + FILLED, HEADER_BYTES);
      add(extent, now);
    }
    long item = end(extent);
    Memory.putInt(extent + FILLED, (int) (item - extent) + size);
    Item.create(item, size);
    return item;
  }

  void add(long extent, long now) {
    Memory.putLong(extent + QUEUED_AT, now);
    extents.addLong(extent);
    bytes += capacity(extent);
  }

  boolean isEmpty() {
    return extents.isEmpty();
  }

  long oldest() {
    return extents.peekLong();
  }

  long oldestQueuedAt() {
    return Memory.getLong(oldest() + QUEUED_AT);
  }

  /** Sends the oldest extent to the back. */
  void rotate(long now) {
    long extent = extents.pollLong();
    bytes -= capacity(extent);
    add(extent, now);
  }

  /** Takes out the oldest extent. The caller adds it to a queue or frees it. */
  long removeOldest() {
    long extent = extents.pollLong();
    bytes -= capacity(extent);
    if (extent == open) {
      open = 0;
    }
    return extent;
  }

  void free(long extent) {
    if (holdsOneBigItem(extent)) {
      pool.allocator().free(extent, capacity(extent));
    } else {
      pool.release(extent);
    }
  }

  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    while (!isEmpty()) {
      free(removeOldest());
    }
  }
}
