package io.millrace.protocol.types;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.util.Map;
import java.util.TreeMap;

/**
 * Clients send sets and maps in any order, and with repeats. A frozen one must be put in order
 * before it is stored or compared.
 */
public final class CanonicalForm {
  /**
   * The most elements of a collection that is sorted, or written as cells: each takes many times
   * its size.
   */
  private static final int MAX_ELEMENTS = 250_000;

  private CanonicalForm() {}

  /**
   * Refuses a collection, given by its valid value, that has too many elements to handle singly.
   */
  public static void checkCount(byte[] bytes, int offset) {
    int count = BigEndian.getInt(bytes, offset);
    if (count > MAX_ELEMENTS) {
      throw CqlException.invalid(
          "A collection of %d elements is past the limit of %d".formatted(count, MAX_ELEMENTS));
    }
  }

  /** Whether the type holds a set or a map. If not, its values are canonical as they come. */
  public static boolean isNeeded(CqlType type) {
    return type instanceof SetType
        || type instanceof MapType
        || (type instanceof ContainerType container
            && container.parts().stream().anyMatch(CanonicalForm::isNeeded));
  }

  /**
   * Appends a valid value with its sets and maps sorted at every depth. A key's last value wins.
   */
  public static void append(CqlType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (length == 0 || !(type instanceof ContainerType container)) {
      out.writeRaw(bytes, offset, length);
      return;
    }
    if (isFlat(container) && isSorted(container, bytes, offset, length)) {
      out.writeRaw(bytes, offset, length);
      return;
    }
    ElementReader elements = new ElementReader().wrap(container, bytes, offset, length);
    ElementWriter writer = new ElementWriter(container, out);
    if (type instanceof SetType || type instanceof MapType) {
      checkCount(bytes, offset);
      appendSorted(container, bytes, elements, writer);
      return;
    }
    while (elements.next()) {
      if (elements.isNull()) {
        writer.addNull();
      } else {
        append(writer.beginElement(), bytes, elements.offset(), elements.length(), out);
        writer.endElement();
      }
    }
    // Missing fields stay missing: the bytes of a partition key decide its token.
    if (!container.hasFields()) {
      writer.finish();
    }
  }

  /** Sorts the writer's last value, which starts at {@code start} and has canonical elements. */
  public static void sortFrom(ContainerType type, int start, WireWriter out) {
    int length = out.length() - start;
    if (!isSorted(type, out.array(), start, length)) {
      append(type, out.array(), start, length, out);
      out.remove(start, length);
    }
  }

  private static boolean isFlat(ContainerType type) {
    return !type.hasFields()
        && type.elementType(0) instanceof NativeType
        && type.elementType(1) instanceof NativeType;
  }

  /** Whether a set's or a map's own keys rise strictly. Other containers have no order to keep. */
  private static boolean isSorted(ContainerType type, byte[] bytes, int offset, int length) {
    if (!(type instanceof SetType || type instanceof MapType)) {
      return true;
    }
    ElementReader keys = new ElementReader().wrap(type, bytes, offset, length);
    int lastOffset = 0;
    int lastLength = -1;
    while (keys.next()) {
      if (lastLength >= 0
          && keys.type().compare(bytes, lastOffset, lastLength, bytes, keys.offset(), keys.length())
              >= 0) {
        return false;
      }
      lastOffset = keys.offset();
      lastLength = keys.length();
      if (type instanceof MapType) {
        keys.next();
      }
    }
    return true;
  }

  private static void appendSorted(
      ContainerType type, byte[] bytes, ElementReader elements, ElementWriter writer) {
    boolean isMap = type instanceof MapType;
    Map<byte[], byte[]> sorted = new TreeMap<>(type.elementType(0)::compare);
    while (elements.next()) {
      byte[] key = copy(bytes, elements);
      sorted.put(key, isMap && elements.next() ? copy(bytes, elements) : key);
    }
    sorted.forEach(
        (key, value) -> {
          writer.add(key, 0, key.length);
          if (isMap) {
            writer.add(value, 0, value.length);
          }
        });
    writer.finish();
  }

  private static byte[] copy(byte[] bytes, ElementReader element) {
    WireWriter out = new WireWriter(element.length());
    append(element.type(), bytes, element.offset(), element.length(), out);
    return out.toByteArray();
  }
}
