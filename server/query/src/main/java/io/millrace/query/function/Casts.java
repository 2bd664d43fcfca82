package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.ASCII;
import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.BLOB;
import static io.millrace.protocol.types.NativeType.COUNTER;
import static io.millrace.protocol.types.NativeType.DATE;
import static io.millrace.protocol.types.NativeType.DURATION;
import static io.millrace.protocol.types.NativeType.TEXT;
import static io.millrace.protocol.types.NativeType.TIMESTAMP;
import static io.millrace.protocol.types.NativeType.TIMEUUID;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.ValueText;
import io.millrace.protocol.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** {@code CAST(value AS type)}. */
public final class Casts {
  private Casts() {}

  /** The conversion between two different types, if CQL has one. */
  public static @Nullable Signature between(CqlType source, NativeType to) {
    if (!(source instanceof NativeType from)) {
      return null;
    }
    if (to == TEXT || to == ASCII) {
      return from == BLOB || from == DURATION || from == TEXT
          ? null
          : Signature.Scalar.of(to, from, (in, out) -> appendText(from, in, out));
    }
    if (Numbers.TYPES.contains(from) && Numbers.TYPES.contains(to) && to != COUNTER) {
      return Signature.Scalar.of(to, from, (in, out) -> Numbers.append(to, in.number(0), out));
    }
    if (from == TIMESTAMP && to == BIGINT) {
      return Calendar.conversion(from, to);
    }
    return (from == TIMEUUID || from == TIMESTAMP || from == DATE)
            && (to == TIMESTAMP || to == DATE)
        ? Calendar.conversion(from, to)
        : null;
  }

  private static void appendText(NativeType from, Arguments in, WireWriter out) {
    if (from == TIMESTAMP) {
      ValueText.appendTimestamp(in.bits(0), 'T', out);
    } else {
      ValueText.append(from, in.bytes(), in.offset(0), in.length(0), out);
    }
  }
}
