package io.millrace.protocol.types;

import io.millrace.protocol.cql.CqlText;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** A user-defined type. Its names are held as they are stored: unquoted, in their own case. */
public record UserType(
    String keyspace, String name, List<String> fieldNames, List<CqlType> fieldTypes, boolean frozen)
    implements ContainerType {
  public UserType {
    fieldNames = List.copyOf(fieldNames);
    fieldTypes = List.copyOf(fieldTypes);
    if (fieldNames.size() != fieldTypes.size()) {
      throw new IllegalArgumentException("Each field of " + name + " needs one name and one type");
    }
  }

  @Override
  public String cqlName() {
    return TypeNames.frozenIf(frozen, CqlText.typeIdentifier(name));
  }

  @Override
  public void writeOption(WireWriter out, int version) {
    out.writeShort(0x30);
    out.writeString(keyspace);
    out.writeString(name);
    out.writeShort(fieldNames.size());
    for (int i = 0; i < fieldNames.size(); i++) {
      out.writeString(fieldNames.get(i));
      fieldTypes.get(i).writeOption(out, version);
    }
  }

  @Override
  public List<CqlType> parts() {
    return fieldTypes;
  }

  @Override
  public CqlType elementType(int index) {
    return fieldTypes.get(index);
  }

  @Override
  public boolean isMultiCell() {
    return !frozen;
  }

  @Override
  public UserType freeze() {
    if (frozen) {
      return this;
    }
    return new UserType(
        keyspace, name, fieldNames, fieldTypes.stream().map(CqlType::freeze).toList(), true);
  }
}
