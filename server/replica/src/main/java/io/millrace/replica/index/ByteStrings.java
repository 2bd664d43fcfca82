package io.millrace.replica.index;

import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.util.Arrays;

/**
 * A list of byte strings in one array, so that the collector has few objects to move. A string that
 * repeats the one before takes no room: each element of a collection brings its row's whole key.
 */
public final class ByteStrings {
  private final WireWriter bytes;

  /** Where each starts and ends. */
  private int[] bounds;

  private int size;
  private long totalBytes;

  public ByteStrings() {
    this(64, new int[8]);
  }

  private ByteStrings(int capacity, int[] bounds) {
    this.bytes = new WireWriter(capacity);
    this.bounds = bounds;
  }

  public void add(byte[] string) {
    add(string, 0, string.length);
  }

  public void add(ByteStrings other, int number) {
    add(other.array(), other.start(number), other.end(number));
  }

  private void add(byte[] source, int from, int to) {
    if (size == 0 || !Arrays.equals(array(), start(size - 1), end(size - 1), source, from, to)) {
      bytes.writeRaw(source, from, to - from);
    }
    endOne(to - from);
  }

  /** Adds the last bytes of the array as a string. */
  private void endOne(int length) {
    if (2 * size == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * size] = bytes.length() - length;
    bounds[2 * size + 1] = bytes.length();
    size++;
    totalBytes += length;
  }

  /**
   * These strings in another order. Neither loop waits for what it has loaded, so its cache misses
   * overlap; those of a caller that works on each string where it lies would not.
   */
  ByteStrings inOrder(int[] order) {
    int[] picked = new int[bounds.length];
    int capacity = 0;
    for (int i = 0; i < order.length; i++) {
      picked[2 * i] = start(order[i]);
      picked[2 * i + 1] = end(order[i]);
      capacity += repeats(picked, i) ? 0 : picked[2 * i + 1] - picked[2 * i];
    }
    ByteStrings result = new ByteStrings(capacity, new int[bounds.length]);
    for (int i = 0; i < order.length; i++) {
      int length = picked[2 * i + 1] - picked[2 * i];
      if (!repeats(picked, i)) {
        result.bytes.writeRaw(array(), picked[2 * i], length);
      }
      result.endOne(length);
    }
    return result;
  }

  private static boolean repeats(int[] bounds, int i) {
    return i > 0 && bounds[2 * i] == bounds[2 * i - 2] && bounds[2 * i + 1] == bounds[2 * i - 1];
  }

  public int size() {
    return size;
  }

  /** The sum of their lengths, repeats included. */
  long totalBytes() {
    return totalBytes;
  }

  /** Valid until the next is added. */
  public byte[] array() {
    return bytes.array();
  }

  public int start(int number) {
    return bounds[2 * number];
  }

  public int end(int number) {
    return bounds[2 * number + 1];
  }

  public byte[] copy(int number) {
    return Arrays.copyOfRange(array(), start(number), end(number));
  }

  public int compare(int left, int right) {
    return compare(left, array(), start(right), end(right));
  }

  public int compare(int number, byte[] other, int from, int to) {
    return Arrays.compareUnsigned(array(), start(number), end(number), other, from, to);
  }

  /**
   * The strings' numbers in ascending order of their bytes; those of equal strings ascend too. Most
   * of the work is a sort of primitives: each holds the first bits that can differ, and a number.
   */
  public int[] order() {
    int shared = sharedBytes();
    long numberMask = -1L >>> Long.numberOfLeadingZeros(size | 1);
    long[] heads = new long[size];
    for (int i = 0; i < size; i++) {
      heads[i] = ((head(start(i) + shared, end(i)) ^ Long.MIN_VALUE) & ~numberMask) | i;
    }
    Arrays.sort(heads);
    int[] order = new int[size];
    for (int first = 0, i = 0; i < size; i++) {
      order[i] = (int) (heads[i] & numberMask);
      if (i + 1 == size || ((heads[i] ^ heads[i + 1]) & ~numberMask) != 0) {
        sortAlike(order, first, i + 1);
        first = i + 1;
      }
    }
    return order;
  }

  private void sortAlike(int[] order, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (compare(order[i - 1], order[i]) > 0) {
        int[] sorted =
            Arrays.stream(order, from, to)
                .boxed()
                .sorted(this::compare)
                .mapToInt(Integer::intValue)
                .toArray();
        System.arraycopy(sorted, 0, order, from, sorted.length);
        return;
      }
    }
  }

  /** How many bytes all start with. */
  private int sharedBytes() {
    int shared = end(0);
    for (int i = 1; i < size && shared > 0; i++) {
      int differs = Arrays.mismatch(array(), 0, shared, array(), start(i), end(i));
      shared = differs < 0 ? shared : differs;
    }
    return shared;
  }

  private long head(int from, int to) {
    if (to - from >= Long.BYTES) {
      return BigEndian.getLong(array(), from);
    }
    long head = 0;
    for (int at = from; at < to; at++) {
      head |= (array()[at] & 0xFFL) << (Long.SIZE - Byte.SIZE * (at - from + 1));
    }
    return head;
  }
}
