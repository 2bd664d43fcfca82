package io.millrace.stages;

/**
 * Native bytes that grow at the end. Growing moves them, so hold offsets, not addresses, across an
 * append. One thread uses a buffer at a time.
 */
public final class NativeBuffer implements AutoCloseable {
  private final Allocator allocator;
  private final int initialCapacity;
  private long address;
  private int capacity;
  private int length;

  public NativeBuffer(Allocator allocator, int initialCapacity) {
    this.allocator = allocator;
    this.initialCapacity = initialCapacity;
    this.address = allocator.allocate(initialCapacity);
    this.capacity = initialCapacity;
  }

  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Drops everything from {@code newLength} on. */
  public void truncate(int newLength) {
    length = newLength;
  }

  /** Clears, and gives back memory beyond {@code keptCapacity} that one large use left behind. */
  public void reset(int keptCapacity) {
    length = 0;
    if (capacity > keptCapacity) {
      move(initialCapacity);
    }
  }

  /** Appends {@code bytes} uninitialised bytes and returns their address. */
  public long extend(int bytes) {
    int start = length;
    if (bytes > capacity - start) {
      int needed = Math.addExact(start, bytes);
      long ample = Stock.roundUp(Math.max(needed, 2L * capacity));
      move(Math.max(needed, (int) Math.min(ample, 1 << 30)));
    }
    length = start + bytes;
    return address + start;
  }

  public void putByte(int value) {
    Memory.putByte(extend(Byte.BYTES), value);
  }

  public void putShort(int value) {
    Memory.putShort(extend(Short.BYTES), value);
  }

  public void putInt(int value) {
    Memory.putInt(extend(Integer.BYTES), value);
  }

  public void putLong(long value) {
    Memory.putLong(extend(Long.BYTES), value);
  }

  /** Appends bytes that lie outside this buffer. */
  public void put(long from, int bytes) {
    Memory.copy(from, extend(bytes), bytes);
  }

  public void put(byte[] from, int offset, int bytes) {
    Memory.copy(from, offset, extend(bytes), bytes);
  }

  private void move(int newCapacity) {
    long moved = allocator.allocate(newCapacity);
    Memory.copy(address, moved, length);
    allocator.free(address, capacity);
    address = moved;
    capacity = newCapacity;
  }

  @Override
  public void close() {
    allocator.free(address, capacity);
    address = 0;
    capacity = 0;
    length = 0;
  }
}
