package io.millrace.query.expression;

import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.query.function.CallSite;
import io.millrace.query.function.Functions;
import io.millrace.query.function.Operators;
import io.millrace.query.function.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each call's overload, by Cassandra's rules: one that every argument fits exactly, or else
 * the only one that they all fit. Choices are kept, because each overload of an outer call asks
 * about the inner ones again.
 */
final class Overloads {
  private final Typing typing;
  private final Table table;
  private final IdentityHashMap<Term, Map<Optional<CqlType>, Choice>> choices =
      new IdentityHashMap<>();

  /** A failure's message can be long, so it is made only if it is thrown. */
  private record Choice(@Nullable Signature overload, Supplier<CqlException> failure) {
    static Choice of(Signature overload) {
      return new Choice(overload, () -> CqlException.server("The call has an overload"));
    }
  }

  Overloads(Typing typing, Table table) {
    this.typing = typing;
    this.table = table;
  }

  /** The overload, or else an Invalid error. The receiver is the type that is wanted, if known. */
  Signature choose(Application call, @Nullable CqlType receiver) {
    Choice choice = choice(call, receiver);
    if (choice.overload == null) {
      throw choice.failure.get();
    }
    return choice.overload;
  }

  /** A call with no overload counts as a weak fit, so that its own error is the one reported. */
  Fit fit(Application call, CqlType receiver) {
    Signature overload = choice(call, receiver).overload;
    return overload == null ? Fit.WEAK : Fit.of(overload.result(), receiver);
  }

  private Choice choice(Application call, @Nullable CqlType receiver) {
    Map<Optional<CqlType>, Choice> known =
        choices.computeIfAbsent(call.term(), _ -> new HashMap<>());
    Choice choice = known.get(Optional.ofNullable(receiver));
    if (choice == null) {
      List<Signature> overloads = overloads(call, receiver);
      choice =
          overloads.size() == 1
              ? check(call, overloads.getFirst())
              : pick(call, overloads, receiver);
      known.put(Optional.ofNullable(receiver), choice);
    }
    return choice;
  }

  private List<Signature> overloads(Application call, @Nullable CqlType receiver) {
    return switch (call.term()) {
      case Term.Call named ->
          Functions.overloads(
              named.function().keyspace(),
              new CallSite(call.name(), call.arguments(), typing::suggested, receiver, table));
      case Term.Arithmetic arithmetic -> Operators.binary(arithmetic.operator());
      default -> Operators.negation();
    };
  }

  private Choice check(Application call, Signature only) {
    List<CqlType> parameters = only.parameters();
    List<Term> arguments = call.arguments();
    if (parameters.size() != arguments.size()) {
      return failed(
          "Invalid number of arguments in call to function %s: %d required but %d provided; pass as"
              + " many as it takes",
          call.qualifiedName(), parameters.size(), arguments.size());
    }
    for (int i = 0; i < parameters.size(); i++) {
      if (typing.fit(arguments.get(i), parameters.get(i)) == Fit.NONE) {
        return failed(
            "Type error: %s cannot be passed as argument %d of function %s of type %s; convert it"
                + " to that type",
            arguments.get(i), i, call.qualifiedName(), parameters.get(i).cqlName());
      }
    }
    return Choice.of(only);
  }

  private Choice pick(Application call, List<Signature> overloads, @Nullable CqlType receiver) {
    List<Signature> suited = new ArrayList<>();
    for (Signature overload : overloads) {
      if (overload.parameters().size() == call.arguments().size()
          && (receiver == null || Fit.of(overload.result(), receiver) != Fit.NONE)) {
        Fit fit = typing.fitAll(call.arguments(), overload.parameters()::get);
        if (fit == Fit.EXACT) {
          return Choice.of(overload);
        }
        if (fit == Fit.WEAK) {
          suited.add(overload);
        }
      }
    }
    if (suited.size() == 1) {
      return Choice.of(suited.getFirst());
    }
    // In "smallint_column = 1 + 1" the constants take the column's type. A marker never does.
    if (call.term() instanceof Term.Arithmetic
        && call.arguments().stream().noneMatch(Term.Marker.class::isInstance)) {
      for (Signature overload : suited) {
        if (overload.parameters().stream().allMatch(type -> type.equals(receiver))) {
          return Choice.of(overload);
        }
      }
    }
    return new Choice(
        null, () -> suited.isEmpty() ? call.unsuited(overloads) : call.ambiguous(suited));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static Choice failed(String format, Object... values) {
    return new Choice(null, () -> CqlException.invalid(format.formatted(values)));
  }
}
