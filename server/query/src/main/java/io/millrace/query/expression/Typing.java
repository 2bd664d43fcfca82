package io.millrace.query.expression;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.Literals;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.VectorType;
import io.millrace.protocol.wire.Utf8;
import io.millrace.query.function.Signature;
import io.millrace.query.schema.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the types of terms without planning them. A selector's type comes up from its columns; a
 * value's comes down from what receives it.
 */
final class Typing {
  private final Expressions expressions;
  private final Overloads overloads;
  private final IdentityHashMap<Term, Optional<CqlType>> known = new IdentityHashMap<>();

  Typing(Expressions expressions) {
    this.expressions = expressions;
    this.overloads = new Overloads(this, expressions.table());
  }

  Signature overload(Application call, @Nullable CqlType receiver) {
    return overloads.choose(call, expressions.readsRows() ? null : receiver);
  }

  /** The type that a term has wherever it stands, or else an Invalid error. */
  CqlType required(Term term) {
    CqlType type = own(term);
    if (type == null) {
      throw CqlException.invalid(
          "Cannot infer type for term %s; put a type hint before it, such as '(int)'"
              .formatted(term));
    }
    return type;
  }

  /** The type that a term has wherever it stands, if it has one. */
  @Nullable CqlType own(Term term) {
    Optional<CqlType> type = known.get(term);
    if (type == null) {
      type = Optional.ofNullable(findOwn(term));
      known.put(term, type);
    }
    return type.orElse(null);
  }

  /** The term's own type, or else the one that its constants suggest, if any. */
  @Nullable CqlType suggested(Term term) {
    CqlType own = own(term);
    if (own != null) {
      return own;
    }
    return term instanceof Term.Constant constant
        ? suggestedBy(constant)
        : ofLiteral(term, this::suggested);
  }

  Fit fit(Term term, CqlType type) {
    Application call = Application.of(term);
    if (call != null && !expressions.readsRows()) {
      return overloads.fit(call, type);
    }
    return switch (term) {
      case Term.Constant constant
          when !(type instanceof NativeType simple && Literals.accepts(simple, constant.kind())) ->
          Fit.NONE;
      case Term.Constant constant -> suggestedBy(constant) == type ? Fit.EXACT : Fit.WEAK;
      case Term.Null _, Term.Marker _ -> Fit.WEAK;
      case Term.TupleLiteral(List<Term> elements) when type instanceof TupleType tuple ->
          elements.size() > tuple.parts().size() ? Fit.NONE : fitAll(elements, tuple::elementType);
      case Term.TupleLiteral(List<Term> elements) ->
          elements.size() == 1 ? fit(elements.getFirst(), type) : Fit.NONE;
      // The elements are checked when the literal is planned.
      case Term.ListLiteral _ -> weakIf(type instanceof ListType || type instanceof VectorType);
      case Term.SetLiteral _ -> weakIf(type instanceof SetType || type instanceof MapType);
      case Term.MapLiteral _ -> weakIf(type instanceof MapType || type instanceof UserType);
      case Term.UserTypeLiteral _ -> weakIf(type instanceof UserType);
      default -> Fit.of(required(term), type);
    };
  }

  /** The worst fit of any term to the type at its index. */
  Fit fitAll(List<Term> terms, IntFunction<CqlType> types) {
    Fit worst = Fit.EXACT;
    for (int i = 0; i < terms.size() && worst != Fit.NONE; i++) {
      worst = worst.and(fit(terms.get(i), types.apply(i)));
    }
    return worst;
  }

  private static Fit weakIf(boolean suits) {
    return suits ? Fit.WEAK : Fit.NONE;
  }

  private @Nullable CqlType findOwn(Term term) {
    Application call = Application.of(term);
    if (call != null) {
      return overload(call, null).result();
    }
    return switch (term) {
      case Term.TypeHint hint -> Types.resolve(hint.type(), expressions.keyspace()).freeze();
      case Term.Cast cast -> NativeType.named(cast.type().name());
      case Term.OfRow ofRow -> new RowTerms(expressions, this).typeOf(ofRow);
      // A map may be a user type's literal, whose field names only look like columns.
      case Term.MapLiteral _ -> null;
      default -> ofLiteral(term, this::own);
    };
  }

  private static @Nullable CqlType ofLiteral(Term term, Function<Term, @Nullable CqlType> typeOf) {
    return switch (term) {
      case Term.ListLiteral(List<Term> elements) ->
          first(elements, typeOf).map(element -> new ListType(element, true)).orElse(null);
      case Term.SetLiteral(List<Term> elements) ->
          first(elements, typeOf).map(element -> new SetType(element, true)).orElse(null);
      case Term.MapLiteral(List<Term.MapLiteral.Entry> entries) -> {
        var key = first(entries.stream().map(Term.MapLiteral.Entry::key).toList(), typeOf);
        var value = first(entries.stream().map(Term.MapLiteral.Entry::value).toList(), typeOf);
        yield key.isPresent() && value.isPresent()
            ? new MapType(key.get(), value.get(), true)
            : null;
      }
      case Term.TupleLiteral(List<Term> elements) -> {
        List<CqlType> types = new ArrayList<>();
        for (Term element : elements) {
          CqlType type = typeOf.apply(element);
          if (type == null) {
            yield null;
          }
          types.add(type);
        }
        yield types.size() == 1 ? types.getFirst() : new TupleType(types);
      }
      default -> null;
    };
  }

  private static Optional<CqlType> first(
      List<Term> terms, Function<Term, @Nullable CqlType> typeOf) {
    for (Term term : terms) {
      CqlType type = typeOf.apply(term);
      if (type != null) {
        return Optional.of(type.freeze());
      }
    }
    return Optional.empty();
  }

  /** The narrowest of the usual types that holds the constant. */
  private static NativeType suggestedBy(Term.Constant constant) {
    int length = constant.length();
    return switch (constant.kind()) {
      case STRING ->
          Utf8.asciiPrefix(constant.bytes(), constant.offset(), length) == length
              ? NativeType.ASCII
              : NativeType.TEXT;
      case INTEGER -> {
        int bits = length > Long.SIZE ? Long.SIZE : new BigInteger(constant.text()).bitLength();
        yield bits < Integer.SIZE
            ? NativeType.INT
            : bits < Long.SIZE ? NativeType.BIGINT : NativeType.VARINT;
      }
      case FLOAT -> fitsDouble(constant.text()) ? NativeType.DOUBLE : NativeType.DECIMAL;
      case BOOLEAN -> NativeType.BOOLEAN;
      case HEX -> NativeType.BLOB;
      case UUID -> NativeType.UUID;
      case DURATION -> NativeType.DURATION;
    };
  }

  private static boolean fitsDouble(String number) {
    if (number.endsWith("NaN") || number.endsWith("Infinity")) {
      return true;
    }
    try {
      return number.length() <= Long.SIZE
          && BigDecimal.valueOf(Double.parseDouble(number)).compareTo(new BigDecimal(number)) == 0;
    } catch (NumberFormatException _) {
      return false;
    }
  }
}
