package io.millrace.query.expression;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.UserType;
import io.millrace.query.function.Aggregates;
import java.util.List;
import java.util.Locale;

/** Plans what only a selector can hold: columns, their parts, and the times of their cells. */
final class RowTerms {
  private final Expressions expressions;
  private final Typing typing;

  RowTerms(Expressions expressions, Typing typing) {
    this.expressions = expressions;
    this.typing = typing;
  }

  /** The term's type, or else an Invalid error. */
  CqlType typeOf(Term.OfRow term) {
    return switch (term) {
      case Term.Column column -> expressions.column(column.name()).type();
      case Term.CountRows _ -> NativeType.BIGINT;
      case Term.Field field -> userType(field).elementType(indexOf(field));
      case Term.Element element -> keyed(element.target(), "Element").parts().getLast();
      case Term.Slice slice -> keyed(slice.target(), "Slice");
      case Term.CellMetadata metadata -> {
        NativeType one = CellTimes.typeOf(metadata.kind());
        boolean several =
            metadata.kind() != Term.CellMetadata.Kind.MAXWRITETIME
                && typing.required(metadata.target()).isMultiCell();
        yield several ? new ListType(one, false) : one;
      }
    };
  }

  Expression plan(Term.OfRow term) {
    RowReads reads = expressions.rowReads();
    return switch (term) {
      case Term.Column column -> expressions.select(column);
      case Term.CountRows _ -> reads.aggregate(Aggregates.COUNT_ROWS, List::of);
      case Term.Field field -> Part.field(expressions.select(field.target()), indexOf(field));
      case Term.Element element ->
          Part.element(expressions.select(element.target()), key(element.target(), element.key()));
      case Term.Slice(Term target, Term from, Term to) ->
          new Slice(
              expressions.select(target),
              new KeyRange(
                  from == null ? null : key(target, from), to == null ? null : key(target, to)));
      case Term.CellMetadata metadata ->
          reads.firstOfGroup(reads.inside(() -> cellTimes(metadata)));
    };
  }

  private Expression cellTimes(Term.CellMetadata term) {
    Column column = expressions.column(term.column());
    if (column.isPrimaryKey()) {
      throw CqlException.invalid(
          "Cannot use selection function %s on %s, which is in the primary key; choose another column"
              .formatted(term.kind().name().toLowerCase(Locale.ROOT), column.name()));
    }
    return new CellTimes(
        term.kind(), typing.required(term), column, expressions.select(term.target()));
  }

  private Expression key(Term target, Term key) {
    ContainerType type = (ContainerType) typing.required(target);
    String name = (type instanceof MapType ? "key(" : "value(") + target + ")";
    return expressions.ofValues().plan(key, type.elementType(0), name);
  }

  private ContainerType keyed(Term target, String selection) {
    CqlType type = typing.required(target);
    if (type instanceof MapType || type instanceof SetType) {
      return (ContainerType) type;
    }
    throw CqlException.invalid(
        type instanceof ListType
            ? "%s selection is only allowed on sets and maps, but %s is a list; select all of it"
                .formatted(selection, target)
            : "Invalid %s selection: %s, a %s, is not a collection; select all of it"
                .formatted(selection.toLowerCase(Locale.ROOT), target, type.cqlName()));
  }

  private UserType userType(Term.Field field) {
    CqlType type = typing.required(field.target());
    if (!(type instanceof UserType user)) {
      throw CqlException.invalid(
          "Invalid field selection: %s, a %s, is not a user type; select all of it"
              .formatted(field.target(), type.cqlName()));
    }
    return user;
  }

  private int indexOf(Term.Field field) {
    UserType type = userType(field);
    int index = type.fieldNames().indexOf(field.field());
    if (index < 0) {
      throw CqlException.invalid(
          "%s, a %s, has no field %s; check the name"
              .formatted(field.target(), type.cqlName(), field.field()));
    }
    return index;
  }
}
