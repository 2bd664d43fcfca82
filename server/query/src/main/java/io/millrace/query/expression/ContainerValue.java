package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.ElementWriter;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The literal of a collection, tuple, user type or vector. A map's keys and values alternate.
 *
 * @param takesNulls whether an element may be null, as a field may, and a selected list's
 */
record ContainerValue(ContainerType type, List<Expression> elements, boolean takesNulls)
    implements Expression {
  /** A literal of constants is put together once, here. */
  static Expression of(ContainerType type, List<Expression> elements, boolean selected) {
    ContainerValue value =
        new ContainerValue(
            type, elements, type.hasFields() || (selected && type instanceof ListType));
    if (!elements.stream().allMatch(Constant.class::isInstance)) {
      return value;
    }
    WireWriter out = new WireWriter();
    value.assemble(null, out);
    return new Constant(type, out.toByteArray());
  }

  @Override
  public int append(Scope scope, WireWriter out) {
    return assemble(scope, out);
  }

  private int assemble(@Nullable Scope scope, WireWriter out) {
    int start = out.length();
    ElementWriter writer = new ElementWriter(type, out);
    for (int i = 0; i < elements.size(); i++) {
      int lengthAt = out.length();
      writer.beginElement();
      int length =
          scope == null
              ? ((Constant) elements.get(i)).append(out)
              : elements.get(i).append(scope, out);
      if (length >= 0) {
        writer.endElement();
      } else if (length == UNSET) {
        throw CqlException.invalid(unsetMessage(i));
      } else if (takesNulls) {
        out.putInt(lengthAt, NULL);
      } else {
        throw CqlException.invalid(
            "null is not supported inside collections or vectors; give each element a value");
      }
    }
    writer.finish();
    CanonicalForm.sortFrom(type, start, out);
    return out.length() - start;
  }

  private String unsetMessage(int index) {
    return switch (type) {
      case UserType user ->
          "Invalid unset value for field '%s' of %s; bind a value or null"
              .formatted(user.fieldNames().get(index), user.name());
      case TupleType _ ->
          "Invalid unset value for tuple field number " + index + "; bind a value or null";
      default -> "An unset value is not supported inside collections";
    };
  }
}
