package io.millrace.protocol.types;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.Vints;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the elements of a container value; a malformed one is an Invalid error. Reusable;
 * for one thread at a time.
 *
 * <pre>
 * list, set         [int] n, then n times [bytes]
 * map               [int] n, then n times [bytes] key, [bytes] value
 * tuple, user type  [bytes] for each field; fields at the end may be missing
 * vector            each element, after its length as an [unsigned vint] unless its type packs
 * </pre>
 */
public final class ElementReader {
  private @Nullable ContainerType container;
  private byte[] bytes = {};
  private int position;
  private int limit;
  private long expected;
  private int index;
  private int offset;
  private int length;

  public ElementReader wrap(ContainerType type, byte[] value, int valueOffset, int valueLength) {
    container = type;
    bytes = value;
    position = valueOffset;
    limit = valueOffset + valueLength;
    index = -1;
    length = -1;
    if (valueLength == 0) {
      expected = 0;
    } else if (type instanceof VectorType vector) {
      expected = vector.dimension();
    } else if (type.hasFields()) {
      expected = type.parts().size();
    } else {
      long count = Integer.toUnsignedLong(BigEndian.getInt(bytes, take(Integer.BYTES)));
      expected = type instanceof MapType ? 2 * count : count;
    }
    return this;
  }

  /** Moves to the next element. Past the last one it returns false, and the element is null. */
  public boolean next() {
    ContainerType type = container();
    if (index + 1 == expected || (position == limit && type.hasFields())) {
      if (position != limit) {
        throw CqlException.invalid(
            "Unexpected extraneous bytes after " + type.cqlName() + " value");
      }
      length = -1;
      return false;
    }
    index++;
    if (type instanceof VectorType vector) {
      int packed = vector.element().packedLength();
      length = packed >= 0 ? packed : readVintLength();
    } else {
      length = Math.max(-1, BigEndian.getInt(bytes, take(Integer.BYTES)));
    }
    offset = take(Math.max(0, length));
    return true;
  }

  /** The element's place in the value. A map's keys are at even indexes, its values at odd ones. */
  public int index() {
    return index;
  }

  public CqlType type() {
    return container().elementType(index);
  }

  public boolean isNull() {
    return length < 0;
  }

  public int offset() {
    return offset;
  }

  /** The element's length, or -1 for null. */
  public int length() {
    return length;
  }

  private int readVintLength() {
    int at = take(1);
    take(Vints.size(bytes[at]) - 1);
    long value = Vints.unsigned(bytes, at);
    return value < 0 || value > Integer.MAX_VALUE ? Integer.MAX_VALUE : (int) value;
  }

  private int take(int count) {
    if (count > limit - position) {
      throw CqlException.invalid("Not enough bytes to read a " + container().cqlName());
    }
    position += count;
    return position - count;
  }

  private ContainerType container() {
    return Objects.requireNonNull(container);
  }
}
