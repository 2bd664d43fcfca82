package io.millrace.protocol.types;

import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** {@code map<key, value>}. */
public record MapType(CqlType key, CqlType value, boolean frozen) implements ContainerType {
  @Override
  public String cqlName() {
    return TypeNames.frozenIf(frozen, "map<" + key.cqlName() + ", " + value.cqlName() + ">");
  }

  @Override
  public void writeOption(WireWriter out, int version) {
    out.writeShort(0x21);
    key.writeOption(out, version);
    value.writeOption(out, version);
  }

  @Override
  public List<CqlType> parts() {
    return List.of(key, value);
  }

  @Override
  public CqlType elementType(int index) {
    return index % 2 == 0 ? key : value;
  }

  @Override
  public boolean isMultiCell() {
    return !frozen;
  }

  @Override
  public MapType freeze() {
    return new MapType(key.freeze(), value.freeze(), true);
  }
}
