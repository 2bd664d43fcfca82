package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.query.function.Functions;
import io.millrace.query.function.Signature;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call, an operator or a negation, seen alike: a name and its arguments. */
record Application(Term term, String name, List<Term> arguments) {
  /** Returns null for a term of any other kind. */
  static @Nullable Application of(Term term) {
    return switch (term) {
      case Term.Call call -> new Application(term, call.function().name(), call.arguments());
      case Term.Negation negation -> new Application(term, "_negate", List.of(negation.term()));
      case Term.Arithmetic(Term left, char operator, Term right) ->
          new Application(term, operatorName(operator), List.of(left, right));
      default -> null;
    };
  }

  /** Clients see these names in those of anonymous markers. */
  private static String operatorName(char operator) {
    return switch (operator) {
      case '+' -> "_add";
      case '-' -> "_substract";
      case '*' -> "_multiply";
      case '/' -> "_divide";
      default -> "_modulo";
    };
  }

  String qualifiedName() {
    return Functions.KEYSPACE + "." + name;
  }

  /** The error for a call that suits none of the overloads. */
  CqlException unsuited(List<Signature> overloads) {
    return CqlException.invalid(
        term instanceof Term.Arithmetic(Term left, char operator, Term right)
            ? "the '%s' operation is not supported between %s and %s; cast them to types that it takes"
                .formatted(operator, left, right)
            : "Invalid call to function %s, none of its type signatures match: it takes %s"
                .formatted(name, describe(overloads)));
  }

  /** The error for a call that suits several overloads equally. */
  CqlException ambiguous(List<Signature> suited) {
    return CqlException.invalid(
        switch (term) {
          case Term.Arithmetic(Term left, char operator, Term right) ->
              "Ambiguous '%s' operation with args %s and %s:".formatted(operator, left, right)
                  + " use type hint to disambiguate, example '(int) ?'";
          case Term.Negation _ ->
              "Ambiguous negation: give its operand a type hint, such as '(int) ?'";
          default ->
              "Ambiguous call to function %s, which takes %s: give the arguments type hints, such as '(int) ?'"
                  .formatted(name, describe(suited));
        });
  }

  private static String describe(List<Signature> overloads) {
    return overloads.stream()
        .map(
            overload ->
                overload.parameters().stream()
                    .map(CqlType::cqlName)
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(" or "));
  }
}
