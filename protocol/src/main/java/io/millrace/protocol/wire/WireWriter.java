package io.millrace.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A growable byte array that appends the protocol's notations. Reusable; for one thread at a time.
 *
 * <p>Growing replaces the array, so call {@link #array()} after {@link #extend}, never before.
 */
public final class WireWriter {
  /** The most bytes that a [string] or [short bytes] holds. */
  public static final int MAX_SHORT_LENGTH = 0xFFFF;

  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;

  /** Past this a writer grows by a quarter, since the old array and the new must both fit. */
  private static final int DOUBLING_BYTES = 1 << 20;

  private static final int FIRST_BYTES = 64;
  private static final int SMALL_BYTES = 16 << 10;

  private final @Nullable IntConsumer guard;
  private final ArraySource arrays;
  private byte[] bytes;
  private int length;

  /** The last small array that was outgrown, to which a {@link #reset} goes back. */
  private byte @Nullable [] outgrown;

  public WireWriter() {
    this(FIRST_BYTES);
  }

  public WireWriter(int capacity) {
    this(capacity, null);
  }

  /** The guard is told the length that is needed before the array grows, and may throw. */
  public WireWriter(int capacity, @Nullable IntConsumer guard) {
    this(capacity, guard, ArraySource.HEAP);
  }

  /** The source gets an array back at a {@link #reset}, never as the writer grows. */
  public WireWriter(int capacity, @Nullable IntConsumer guard, ArraySource arrays) {
    this.guard = guard;
    this.arrays = arrays;
    bytes = new byte[capacity];
  }

  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, length);
  }

  public void clear() {
    length = 0;
  }

  /** Drops everything after the first {@code newLength} bytes. */
  public void truncate(int newLength) {
    assert newLength >= 0 && newLength <= length;
    length = newLength;
  }

  /** Clears, and lets go of an array that has grown past {@code keptCapacity}. */
  public void reset(int keptCapacity) {
    length = 0;
    if (bytes.length > keptCapacity) {
      arrays.give(bytes);
      bytes =
          outgrown != null && outgrown.length <= keptCapacity
              ? outgrown
              : new byte[Math.min(keptCapacity, FIRST_BYTES)];
      outgrown = null;
    }
  }

  /** Appends {@code count} bytes of unspecified content and returns the offset of the first. */
  public int extend(int count) {
    int at = length;
    if (count > bytes.length - at) {
      grow(count);
    }
    length = at + count;
    return at;
  }

  /** Opens a gap of {@code count} bytes at {@code at}, moving up what follows. */
  public void insert(int at, int count) {
    int end = extend(count);
    System.arraycopy(bytes, at, bytes, at + count, end - at);
  }

  /** Removes {@code count} bytes at {@code at}, moving down what follows. */
  public void remove(int at, int count) {
    System.arraycopy(bytes, at + count, bytes, at, length - at - count);
    length -= count;
  }

  public void putShort(int at, int value) {
    BigEndian.putShort(bytes, at, value);
  }

  public void putInt(int at, int value) {
    BigEndian.putInt(bytes, at, value);
  }

  public void writeByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  public void writeShort(int value) {
    putShort(extend(Short.BYTES), value);
  }

  public void writeInt(int value) {
    putInt(extend(Integer.BYTES), value);
  }

  public void writeLong(long value) {
    int at = extend(Long.BYTES);
    BigEndian.putLong(bytes, at, value);
  }

  /** Appends bytes with no length before them. */
  public void writeRaw(byte[] source, int offset, int count) {
    int at = extend(count);
    System.arraycopy(source, offset, bytes, at, count);
  }

  public void writeRaw(byte[] source) {
    writeRaw(source, 0, source.length);
  }

  /** Appends [bytes]. A negative count stands alone: it is a null or unset value. */
  public void writeBytes(byte[] source, int offset, int count) {
    writeInt(count);
    if (count > 0) {
      writeRaw(source, offset, count);
    }
  }

  public void writeBytes(byte @Nullable [] value) {
    if (value == null) {
      writeInt(-1);
    } else {
      writeBytes(value, 0, value.length);
    }
  }

  /** Starts [bytes] of a length not yet known; pass the result to {@link #endBytes}. */
  public int beginBytes() {
    return extend(Integer.BYTES);
  }

  public void endBytes(int begin) {
    putInt(begin, length - begin - Integer.BYTES);
  }

  public void writeShortBytes(byte[] value) {
    if (value.length > MAX_SHORT_LENGTH) {
      throw CqlException.invalid(
          "A name of " + value.length + " bytes is longer than the limit of " + MAX_SHORT_LENGTH);
    }
    writeShort(value.length);
    writeRaw(value);
  }

  public void writeString(String value) {
    writeShortBytes(value.getBytes(UTF_8));
  }

  /** Appends a [string], dropping the characters that do not fit in one. */
  public void writeStringCutToFit(String value) {
    byte[] encoded = value.getBytes(UTF_8);
    int count = Math.min(encoded.length, MAX_SHORT_LENGTH);
    while (count < encoded.length && (encoded[count] & 0xC0) == 0x80) {
      count--;
    }
    writeShort(count);
    writeRaw(encoded, 0, count);
  }

  public void writeLongString(String value) {
    writeBytes(value.getBytes(UTF_8));
  }

  public void writeStringList(Collection<String> values) {
    writeShort(values.size());
    values.forEach(this::writeString);
  }

  public void writeStringMap(Map<String, String> map) {
    writeShort(map.size());
    map.forEach(
        (key, value) -> {
          writeString(key);
          writeString(value);
        });
  }

  public void writeStringMultimap(Map<String, List<String>> map) {
    writeShort(map.size());
    map.forEach(
        (key, values) -> {
          writeString(key);
          writeStringList(values);
        });
  }

  /** Appends an [inetaddr]. */
  public void writeInetAddress(InetAddress address) {
    byte[] raw = address.getAddress();
    writeByte(raw.length);
    writeRaw(raw);
  }

  /** Appends an [inet]. */
  public void writeInet(InetSocketAddress address) {
    writeInetAddress(address.getAddress());
    writeInt(address.getPort());
  }

  public void writeUnsignedVint(long value) {
    int at = extend(Vints.sizeOf(value));
    Vints.put(bytes, at, value);
  }

  /** Appends a zigzag-encoded [vint]. */
  public void writeVint(long value) {
    writeUnsignedVint((value << 1) ^ (value >> 63));
  }

  private void grow(int count) {
    long needed = (long) length + count;
    if (needed > MAX_CAPACITY) {
      throw CqlException.invalid("A message cannot be larger than 2 GiB");
    }
    if (guard != null) {
      guard.accept((int) needed);
    }
    long ample =
        needed < DOUBLING_BYTES
            ? 2L * bytes.length
            : Math.max(bytes.length + bytes.length / 4L, needed + DOUBLING_BYTES / 16);
    byte[] larger = arrays.take((int) Math.min(MAX_CAPACITY, Math.max(needed, ample)));
    System.arraycopy(bytes, 0, larger, 0, length);
    if (larger.length > SMALL_BYTES && bytes.length <= SMALL_BYTES) {
      outgrown = bytes;
    }
    bytes = larger;
  }
}
