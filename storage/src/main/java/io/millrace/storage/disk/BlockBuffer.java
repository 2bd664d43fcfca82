package io.millrace.storage.disk;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Native memory that is aligned for a {@link Disk}. A new one has any content. */
public final class BlockBuffer implements AutoCloseable {
  private final Allocator allocator;
  private final CRC32C crc = new CRC32C();
  private long address;
  private ByteBuffer view;

  public BlockBuffer(Allocator allocator, int bytes) {
    this.allocator = allocator;
    this.view = allocate(bytes);
  }

  public long address() {
    return address;
  }

  /** A whole number of blocks, at least one. */
  public int capacity() {
    return view.capacity();
  }

  /** Changes the capacity, which loses the contents. */
  public void resize(int bytes) {
    long oldAddress = address;
    int oldCapacity = capacity();
    view = allocate(bytes);
    allocator.freePages(oldAddress, oldCapacity);
  }

  /** The whole buffer, for libraries that take one. */
  public ByteBuffer view() {
    return view.clear();
  }

  /** The CRC32C of a range within this buffer. */
  public int checksum(long from, int length) {
    int start = (int) (from - address);
    crc.reset();
    crc.update(view.limit(start + length).position(start));
    return (int) crc.getValue();
  }

  private ByteBuffer allocate(int bytes) {
    int capacity = Disk.alignUp(Math.max(1, bytes));
    address = allocator.allocatePages(capacity);
    return Memory.view(address, capacity);
  }

  @Override
  public void close() {
    allocator.freePages(address, capacity());
  }
}
