package io.millrace.query.expression;

import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.TupleType;
import java.util.UUID;
import java.util.stream.IntStream;

/** How well a term or a value suits a type, from the worst to the best. */
enum Fit {
  NONE,
  /** It can stand for the type, but is of another, or of none in particular. */
  WEAK,
  EXACT;

  Fit and(Fit other) {
    return compareTo(other) <= 0 ? this : other;
  }

  /** One type's values suit another if their bytes mean the same there. */
  static Fit of(CqlType source, CqlType target) {
    if (source.freeze().equals(target.freeze())) {
      return EXACT;
    }
    return isCompatible(source, target) ? WEAK : NONE;
  }

  private static boolean isCompatible(CqlType source, CqlType target) {
    if (target instanceof NativeType simple) {
      return switch (simple) {
        case BLOB -> true;
        case TEXT -> source == NativeType.ASCII;
        case UUID -> source == NativeType.TIMEUUID;
        case DATE -> source == NativeType.INT;
        case TIME, TIMESTAMP -> source == NativeType.BIGINT;
        case BIGINT -> source == NativeType.TIMESTAMP;
        case VARINT ->
            source == NativeType.INT
                || source == NativeType.BIGINT
                || source == NativeType.TIMESTAMP;
        default -> false;
      };
    }
    ContainerType to = (ContainerType) target;
    return source instanceof ContainerType from
        && from.getClass() == to.getClass()
        && (from.isCollection() || from instanceof TupleType)
        && from.parts().size() <= to.parts().size()
        && IntStream.range(0, from.parts().size())
            .allMatch(i -> of(from.parts().get(i), to.parts().get(i)) != NONE);
  }
}
