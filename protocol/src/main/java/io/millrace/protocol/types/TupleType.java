package io.millrace.protocol.types;

import static java.util.stream.Collectors.joining;

import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** {@code tuple<...>}, which is always frozen, as are its elements. */
public record TupleType(List<CqlType> elements) implements ContainerType {
  public TupleType {
    elements = elements.stream().map(CqlType::freeze).toList();
  }

  @Override
  public String cqlName() {
    return elements.stream().map(CqlType::cqlName).collect(joining(", ", "frozen<tuple<", ">>"));
  }

  @Override
  public void writeOption(WireWriter out, int version) {
    out.writeShort(0x31);
    out.writeShort(elements.size());
    elements.forEach(element -> element.writeOption(out, version));
  }

  @Override
  public List<CqlType> parts() {
    return elements;
  }

  @Override
  public CqlType elementType(int index) {
    return elements.get(index);
  }
}
