package io.millrace.protocol.types;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Vints;
import io.millrace.protocol.wire.WireWriter;

/** Appends one container value, element by element. A map's keys and values alternate. */
public final class ElementWriter {
  private final ContainerType type;
  private final WireWriter out;
  private final int start;
  private int count;
  private int elementStart;

  public ElementWriter(ContainerType type, WireWriter out) {
    this.type = type;
    this.out = out;
    start = out.extend(type.isCollection() ? Integer.BYTES : 0);
  }

  /** Starts an element, whose bytes the caller then appends to the writer; returns its type. */
  public CqlType beginElement() {
    elementStart = type instanceof VectorType ? out.length() : out.beginBytes();
    return type.elementType(count++);
  }

  public void endElement() {
    if (!(type instanceof VectorType vector)) {
      out.endBytes(elementStart);
      return;
    }
    int length = out.length() - elementStart;
    int packed = vector.element().packedLength();
    if (packed < 0) {
      out.insert(elementStart, Vints.sizeOf(length));
      Vints.put(out.array(), elementStart, length);
    } else if (length != packed) {
      throw CqlException.invalid(
          "An element of " + type.cqlName() + " must have " + packed + " bytes, not " + length);
    }
  }

  /** Appends an element; a negative length is a null, which only a field can be. */
  public void add(byte[] bytes, int offset, int length) {
    if (length < 0) {
      addNull();
    } else {
      beginElement();
      out.writeRaw(bytes, offset, length);
      endElement();
    }
  }

  public void addNull() {
    if (!type.hasFields()) {
      throw CqlException.invalid(
          "null is not supported inside collections; give each element a value");
    }
    out.writeInt(-1);
    count++;
  }

  /** Completes the value. Fields that were not added are null. */
  public void finish() {
    if (type.isCollection()) {
      out.putInt(start, type instanceof MapType ? count / 2 : count);
    }
    while (type.hasFields() && count < type.parts().size()) {
      addNull();
    }
  }
}
