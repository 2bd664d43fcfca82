package io.millrace.protocol.types;

import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** {@code list<element>}. */
public record ListType(CqlType element, boolean frozen) implements ContainerType {
  @Override
  public String cqlName() {
    return TypeNames.frozenIf(frozen, "list<" + element.cqlName() + ">");
  }

  @Override
  public void writeOption(WireWriter out, int version) {
    out.writeShort(0x20);
    element.writeOption(out, version);
  }

  @Override
  public List<CqlType> parts() {
    return List.of(element);
  }

  @Override
  public CqlType elementType(int index) {
    return element;
  }

  @Override
  public boolean isMultiCell() {
    return !frozen;
  }

  @Override
  public ListType freeze() {
    return new ListType(element.freeze(), true);
  }
}
