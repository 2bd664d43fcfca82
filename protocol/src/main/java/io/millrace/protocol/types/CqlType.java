package io.millrace.protocol.types;

import io.millrace.protocol.wire.WireWriter;

/**
 * A CQL type. Immutable; any thread may call.
 *
 * <p>A value is a range of bytes in wire form, without its length. Null is not a value, but the
 * empty range is one for most types, and sorts first.
 */
public sealed interface CqlType permits NativeType, ContainerType {
  /** The name as {@code system_schema} prints it, such as {@code frozen<map<text, int>>}. */
  String cqlName();

  /** Appends the [option] that describes this type to a client of the given protocol version. */
  void writeOption(WireWriter out, int version);

  /** Throws an Invalid error unless the bytes are a value of this type. */
  void validate(byte[] bytes, int offset, int length);

  /** Compares two valid values in clustering order. */
  int compare(
      byte[] left, int leftOffset, int leftLength, byte[] right, int rightOffset, int rightLength);

  default int compare(byte[] left, byte[] right) {
    return compare(left, 0, left.length, right, 0, right.length);
  }

  /** The bytes that a value takes inside a vector, or -1 if it is preceded by its length there. */
  default int packedLength() {
    return -1;
  }

  /** Whether each element is a cell of its own: a collection or user type that is not frozen. */
  default boolean isMultiCell() {
    return false;
  }

  /** This type with itself and everything inside it frozen. */
  default CqlType freeze() {
    return this;
  }

  /** Whether this type is {@code other} or holds it at any depth. */
  default boolean contains(CqlType other) {
    return equals(other);
  }
}
