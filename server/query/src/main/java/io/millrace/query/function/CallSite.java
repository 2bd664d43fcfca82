package io.millrace.query.function;

import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a call before its overload is chosen.
 *
 * @param typing gives the type that an argument has or suggests, or null if it could be any
 * @param receiver the type that the result must have, if that is known
 */
public record CallSite(
    String name,
    List<Term> arguments,
    Function<Term, @Nullable CqlType> typing,
    @Nullable CqlType receiver,
    Table table) {
  int size() {
    return arguments.size();
  }

  Term term(int index) {
    if (index >= size()) {
      throw CqlException.invalid(
          "Invalid number of arguments for " + qualifiedName() + "; pass more");
    }
    return arguments.get(index);
  }

  CqlType type(int index) {
    CqlType type = typing.apply(term(index));
    if (type == null) {
      throw CqlException.invalid(
          "Cannot infer type of argument %s of %s; give it a type hint, such as '(int) ?'"
              .formatted(term(index), qualifiedName()));
    }
    return type;
  }

  CqlType typeOr(int index, CqlType otherwise) {
    return Objects.requireNonNullElse(typing.apply(term(index)), otherwise);
  }

  CqlException requires(String what, int index) {
    return CqlException.invalid(
        "Function %s requires %s argument; replace %s, which is of type %s"
            .formatted(qualifiedName(), what, term(index), type(index).cqlName()));
  }

  String qualifiedName() {
    return Functions.KEYSPACE + "." + name;
  }
}
