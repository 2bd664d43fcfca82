package io.millrace.protocol.wire;

/** Bytes that are appended at one end and consumed at the other, always in one run of an array. */
final class ByteQueue {
  private static final byte[] NONE = {};

  /** A message's whole length is set aside once this part of it has arrived. */
  private static final int TRUSTED_FRACTION = 8;

  private final int keptCapacity;
  private final ArraySource arrays;
  private int expectedBytes;
  private byte[] bytes = NONE;
  private int start;
  private int end;

  /** Makes a queue that grows eagerly up to {@code keptCapacity}, and shrinks back to it. */
  ByteQueue(int keptCapacity, ArraySource arrays) {
    this.keptCapacity = keptCapacity;
    this.arrays = arrays;
  }

  byte[] array() {
    return bytes;
  }

  int start() {
    return start;
  }

  int size() {
    return end - start;
  }

  /** Appends {@code count} bytes for the caller to fill in, and returns the offset of the first. */
  int reserve(int count) {
    if (start == end) {
      start = 0;
      end = 0;
    }
    if (count > bytes.length - end) {
      // Room in proportion to what is moved keeps the cost of moving linear.
      int needed = Math.addExact(size(), Math.max(count, size() / 2));
      moveTo(needed <= bytes.length ? bytes : larger(needed, count));
    }
    end += count;
    return end - count;
  }

  private byte[] larger(int needed, int count) {
    if (expectedBytes > keptCapacity && needed > expectedBytes / TRUSTED_FRACTION) {
      // The last append may bring the start of the next message too.
      return arrays.take(Math.addExact(Math.max(expectedBytes, size()), count));
    }
    return arrays.take(Math.max(needed, 2 * Math.min(bytes.length, keptCapacity / 2)));
  }

  /** Says how long the message at the start will be, so that it need not be moved often. */
  void expect(int messageBytes) {
    expectedBytes = messageBytes;
  }

  /** Makes room for {@code count} more bytes, and no spare. */
  void fit(int count) {
    if (count > bytes.length - end) {
      moveTo(size() + count <= bytes.length ? bytes : new byte[size() + count]);
    }
  }

  void append(byte[] source, int offset, int count) {
    int at = reserve(count);
    System.arraycopy(source, offset, bytes, at, count);
  }

  /** Consumes bytes. They stay readable until the next {@link #reserve}. */
  void consume(int count) {
    start += count;
  }

  /** Lets go of an array that is mostly unused, if it is larger than the kept capacity. */
  void shrink() {
    if (bytes.length > keptCapacity) {
      trim();
    }
  }

  /** Lets go of an array that is mostly unused. */
  void trim() {
    if (size() < bytes.length / 4 && (size() == 0 || expectedBytes < bytes.length / 2)) {
      moveTo(size() == 0 ? NONE : new byte[size()]);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The bytes may move within their own array.
  private void moveTo(byte[] target) {
    System.arraycopy(bytes, start, target, 0, size());
    if (target != bytes) {
      arrays.give(bytes);
    }
    bytes = target;
    end -= start;
    start = 0;
  }
}
