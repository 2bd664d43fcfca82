package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.ElementWriter;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;

/** The literal of a collection, tuple, user type or vector. A map's keys and values alternate. */
record ContainerValue(ContainerType type, List<Expression> elements) implements Expression {
  @Override
  public int append(Scope scope, WireWriter out) {
    WireWriter raw = new WireWriter();
    WireWriter element = new WireWriter();
    ElementWriter writer = new ElementWriter(type, raw);
    for (int i = 0; i < elements.size(); i++) {
      element.clear();
      int length = elements.get(i).append(scope, element);
      if (length == UNSET) {
        throw CqlException.invalid(unsetMessage(i));
      }
      if (length == NULL && !type.hasFields()) {
        throw CqlException.invalid("null is not supported inside collections or vectors");
      }
      writer.add(element.array(), 0, length);
    }
    writer.finish();
    int start = out.length();
    CanonicalForm.append(type, raw.array(), 0, raw.length(), out);
    return out.length() - start;
  }

  private String unsetMessage(int index) {
    return switch (type) {
      case UserType user ->
          "Invalid unset value for field '%s' of user defined type %s"
              .formatted(user.fieldNames().get(index), user.name());
      case TupleType _ -> "Invalid unset value for tuple field number " + index;
      default -> "An unset value is not supported inside collections";
    };
  }
}
