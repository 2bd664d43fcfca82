package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Stock;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Aligned buffers in powers of two. A bounded amount of idle ones is kept for reuse. */
final class BufferPool implements AutoCloseable {
  private static final int LARGEST_POOLED = 512 << 10;
  private static final int MAX_IDLE_BYTES = 12 << 20;

  private final Allocator allocator;
  private final List<ArrayDeque<BlockBuffer>> idle = new ArrayList<>();
  private long bytes;
  private long idleBytes;

  BufferPool(Allocator allocator) {
    this.allocator = allocator;
    for (int size = Disk.BLOCK; size <= LARGEST_POOLED; size *= 2) {
      idle.add(new ArrayDeque<>());
    }
  }

  /** The memory of all buffers, lent or idle. */
  long bytes() {
    return bytes;
  }

  BlockBuffer take(int length) {
    if (length > LARGEST_POOLED) {
      return allocate(Math.toIntExact(Stock.roundUp(length)));
    }
    int size = sizeClass(length);
    BlockBuffer buffer = idle.get(size).pollLast();
    if (buffer == null) {
      return allocate(Disk.BLOCK << size);
    }
    idleBytes -= buffer.capacity();
    return buffer;
  }

  void give(BlockBuffer buffer) {
    if (buffer.capacity() > LARGEST_POOLED) {
      free(buffer);
      return;
    }
    idle.get(sizeClass(buffer.capacity())).addLast(buffer);
    idleBytes += buffer.capacity();
    // Large buffers go first: they are the cheapest to make again, for each byte that they carry.
    for (int size = idle.size() - 1; idleBytes > MAX_IDLE_BYTES; size--) {
      while (idleBytes > MAX_IDLE_BYTES && !idle.get(size).isEmpty()) {
        idleBytes -= Disk.BLOCK << size;
        free(idle.get(size).removeFirst());
      }
    }
  }

  @Override
  public void close() {
    for (ArrayDeque<BlockBuffer> buffers : idle) {
      buffers.forEach(this::free);
      buffers.clear();
    }
    idleBytes = 0;
  }

  private BlockBuffer allocate(int length) {
    BlockBuffer buffer = new BlockBuffer(allocator, length);
    bytes += buffer.capacity();
    return buffer;
  }

  private void free(BlockBuffer buffer) {
    bytes -= buffer.capacity();
    buffer.close();
  }

  private static int sizeClass(int length) {
    return Integer.SIZE - Integer.numberOfLeadingZeros((length - 1) / Disk.BLOCK);
  }
}
