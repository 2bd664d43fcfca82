package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.query.function.Casts;
import io.millrace.query.function.Functions;
import io.millrace.query.function.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Plans the terms that have a type of their own: calls, operators, casts, hints and parts of rows.
 */
final class Computations {
  /** Each level can double the text, by escaping the quotes of the level below. */
  private static final int MAX_JSON_DEPTH = 4;

  private final Expressions expressions;
  private final Typing typing;
  private int jsonDepth;

  Computations(Expressions expressions) {
    this.expressions = expressions;
    this.typing = new Typing(expressions);
  }

  Typing typing() {
    return typing;
  }

  /** Plans a term and gives it to a receiver of this type and name. */
  Expression plan(Term term, CqlType type, String name) {
    // What is added to a counter may also be a bigint, which is what arithmetic gives.
    CqlType wanted =
        type == NativeType.COUNTER && !expressions.readsRows() ? NativeType.BIGINT : type;
    Expression value = compute(term, wanted, name);
    return switch (value.type().equals(type) ? Fit.EXACT : Fit.of(value.type(), wanted)) {
      case EXACT -> value;
      case WEAK -> new Retyped(value, type);
      case NONE ->
          throw CqlException.invalid(
              "Type error: cannot assign %s (type %s) to %s (type %s)"
                  .formatted(
                      term instanceof Term.Call call
                          ? "result of function "
                              + Functions.KEYSPACE
                              + "."
                              + call.function().name()
                          : "value " + term,
                      value.type().cqlName(),
                      name,
                      type.cqlName()));
    };
  }

  private Expression compute(Term term, CqlType receiver, String name) {
    return switch (term) {
      case Term.TypeHint hint -> hinted(hint, name);
      case Term.Cast cast -> cast(cast, name);
      case Term.OfRow ofRow -> new RowTerms(expressions, typing).plan(ofRow);
      default -> call(Objects.requireNonNull(Application.of(term)), receiver);
    };
  }

  private Expression hinted(Term.TypeHint hint, String name) {
    CqlType type = typing.required(hint);
    if (typing.fit(hint.term(), type) == Fit.NONE) {
      throw CqlException.invalid(
          "Cannot cast value %s to type %s by a hint, which converts nothing; use CAST(... AS ...)"
              .formatted(hint.term(), type.cqlName()));
    }
    return expressions.plan(hint.term(), type, name);
  }

  private Expression cast(Term.Cast cast, String name) {
    NativeType target = (NativeType) typing.required(cast);
    CqlType source = typing.suggested(cast.term());
    String function = "cast_as_" + target.cqlName();
    if (source == null) {
      throw CqlException.invalid(
          "Ambiguous call to function %s.%s: give %s a type hint, such as '(int) ?'"
              .formatted(Functions.KEYSPACE, function, cast.term()));
    }
    if (source == target) {
      return expressions.plan(cast.term(), target, name);
    }
    if (!(Casts.between(source, target) instanceof Signature.Scalar conversion)) {
      throw CqlException.invalid(cast.term() + " cannot be cast to " + cast.type());
    }
    return new Call(function, conversion, arguments(function, conversion, List.of(cast.term())));
  }

  private Expression call(Application call, CqlType receiver) {
    return switch (typing.overload(call, receiver)) {
      case Signature.Scalar scalar ->
          new Call(call.name(), scalar, arguments(call.name(), scalar, call.arguments()));
      case Signature.Aggregate aggregate ->
          expressions
              .rowReads()
              .aggregate(aggregate, () -> arguments(call.name(), aggregate, call.arguments()));
    };
  }

  private List<Expression> arguments(String function, Signature overload, List<Term> terms) {
    int outerDepth = jsonDepth;
    if (Functions.isToJson(function) && ++jsonDepth > MAX_JSON_DEPTH) {
      throw CqlException.invalid(
          "to_json is nested beyond the limit of " + MAX_JSON_DEPTH + " levels");
    }
    List<Expression> arguments = new ArrayList<>(terms.size());
    for (int i = 0; i < terms.size(); i++) {
      String name = "arg" + i + "(" + Functions.KEYSPACE + "." + function + ")";
      arguments.add(expressions.plan(terms.get(i), overload.parameters().get(i), name));
    }
    jsonDepth = outerDepth;
    return arguments;
  }
}
