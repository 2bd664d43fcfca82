package io.millrace.protocol.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.wire.WireReader;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class TypeReaderTest {
  @Test
  void readsAndSkipsWhatEveryTypeWrites() {
    for (NativeType simple : NativeType.values()) {
      UserType user =
          new UserType(
              "k", "Größe", List.of("a", "b c"), List.of(simple, new SetType(simple, true)), true);
      CqlType nested =
          new MapType(
              new TupleType(List.of(simple, user)),
              new ListType(new VectorType(simple, 2), true),
              true);
      for (CqlType type : List.of(simple, nested, new VectorType(nested, 3))) {
        byte[] option = option(type);
        assertThat(option(TypeReader.read(new WireReader().wrap(option)))).isEqualTo(option);
        WireReader skipped = new WireReader().wrap(option);
        TypeReader.skip(skipped);
        assertThat(skipped.remaining()).isZero();
      }
    }
  }

  private static byte[] option(CqlType type) {
    WireWriter out = new WireWriter();
    type.writeOption(out, 4);
    return out.toByteArray();
  }
}
