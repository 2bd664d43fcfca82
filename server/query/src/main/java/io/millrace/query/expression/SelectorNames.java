package io.millrace.query.expression;

import io.millrace.catalog.Table;
import io.millrace.protocol.cql.QualifiedName;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.cql.TypeName;
import io.millrace.query.function.Functions;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** The names that Cassandra gives to result columns. Clients look columns up by them. */
final class SelectorNames {
  private final Typing typing;
  private final Table table;

  SelectorNames(Typing typing, Table table) {
    this.typing = typing;
    this.table = table;
  }

  /** To Cassandra, the type of a descending column is another type. */
  private boolean changesNothing(Term.Cast cast) {
    return typing.required(cast).equals(typing.own(cast.term()))
        && !(cast.term() instanceof Term.Column(String name)
            && table.clustering().stream()
                .anyMatch(column -> column.descending() && column.name().equals(name)));
  }

  String of(Term term) {
    return switch (term) {
      case Term.Column column -> column.name();
      case Term.CountRows _ -> "count";
      case Term.Call call when countsRows(call) -> "count";
      case Term.Call(QualifiedName function, List<Term> arguments) ->
          join(Functions.KEYSPACE + "." + function.name() + "(", arguments, ")");
      case Term.Arithmetic(Term left, char operator, Term right) ->
          of(left) + " " + operator + " " + of(right);
      case Term.Negation negation -> "-" + of(negation.term());
      case Term.Cast cast when changesNothing(cast) -> of(cast.term());
      case Term.Cast cast -> "cast(" + of(cast.term()) + " as " + cast.type() + ")";
      case Term.TypeHint hint -> "(" + qualified(hint.type()) + ")" + of(hint.term());
      case Term.Field field -> of(field.target()) + "." + field.field();
      case Term.Element element -> of(element.target()) + "[" + element.key() + "]";
      case Term.Slice(Term target, Term from, Term to) ->
          of(target) + "[" + Objects.toString(from, "") + ".." + Objects.toString(to, "") + "]";
      case Term.CellMetadata metadata ->
          metadata.kind().name().toLowerCase(Locale.ROOT) + "(" + of(metadata.target()) + ")";
      case Term.ListLiteral list -> join("[", list.elements(), "]");
      case Term.SetLiteral set -> join("{", set.elements(), "}");
      case Term.TupleLiteral tuple -> join("(", tuple.elements(), ")");
      case Term.MapLiteral map ->
          map.entries().stream()
              .map(entry -> of(entry.key()) + ": " + of(entry.value()))
              .collect(Collectors.joining(", ", "{", "}"));
      case Term.Constant _, Term.Null _, Term.Marker _, Term.UserTypeLiteral _ -> term.toString();
    };
  }

  private static boolean countsRows(Term.Call call) {
    return call.function().name().equals("count_rows")
        || (call.function().name().equals("count")
            && call.arguments().getFirst() instanceof Term.Constant);
  }

  private TypeName qualified(TypeName type) {
    return switch (type) {
      case TypeName.User user ->
          new TypeName.User(new QualifiedName(table.keyspace(), user.name().name()));
      case TypeName.Frozen frozen -> new TypeName.Frozen(qualified(frozen.type()));
      case TypeName.ListOf list -> new TypeName.ListOf(qualified(list.element()));
      case TypeName.SetOf set -> new TypeName.SetOf(qualified(set.element()));
      case TypeName.MapOf map -> new TypeName.MapOf(qualified(map.key()), qualified(map.value()));
      case TypeName.TupleOf tuple ->
          new TypeName.TupleOf(tuple.elements().stream().map(this::qualified).toList());
      default -> type;
    };
  }

  private String join(String open, List<Term> terms, String close) {
    return terms.stream().map(this::of).collect(Collectors.joining(", ", open, close));
  }
}
