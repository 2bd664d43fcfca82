package io.millrace.protocol.cql;

import io.millrace.protocol.CqlException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses INSERT, UPDATE, DELETE and BATCH. */
final class ModificationParser {
  private final Cursor in;
  private final ListStack lists;
  private final TermParser terms;
  private final ClauseParser clauses;
  private final Lookahead lookahead;

  ModificationParser(
      Cursor in, ListStack lists, TermParser terms, ClauseParser clauses, Lookahead lookahead) {
    this.in = in;
    this.lists = lists;
    this.terms = terms;
    this.clauses = clauses;
    this.lookahead = lookahead;
  }

  Statement.Batch batch() {
    in.expect(Token.BEGIN);
    Statement.Batch.Kind kind = Statement.Batch.Kind.LOGGED;
    if (in.accept(Token.UNLOGGED)) {
      kind = Statement.Batch.Kind.UNLOGGED;
    } else if (in.accept(Token.COUNTER)) {
      kind = Statement.Batch.Kind.COUNTER;
    }
    in.expect(Token.BATCH);
    Using using = using();
    int mark = lists.begin();
    while (!in.acceptPhrase(Token.APPLY, Token.BATCH)) {
      lists.add(modification());
      in.accept(Token.SEMICOLON);
    }
    return new Statement.Batch(kind, using, lists.finish(mark));
  }

  Modification modification() {
    return switch (in.token()) {
      case INSERT -> insert();
      case UPDATE -> update();
      case DELETE -> delete();
      default -> throw in.expected("INSERT, UPDATE, DELETE or APPLY BATCH");
    };
  }

  private Modification insert() {
    in.advance();
    in.expect(Token.INTO);
    QualifiedName table = in.table();
    if (in.accept(Token.JSON)) {
      return insertJson(table);
    }
    List<String> columns = clauses.columns();
    in.expect(Token.VALUES);
    List<Term> values = terms.parenthesizedValues();
    if (values.size() != columns.size()) {
      throw CqlException.invalid("Unmatched column names/values");
    }
    return new Modification.Insert(table, columns, values, in.acceptIfNotExists(), using());
  }

  private Modification insertJson(QualifiedName table) {
    Term json = terms.constantOrMarker(Token.STRING_CONSTANT);
    boolean defaultUnset = in.accept(Token.DEFAULT) && !in.accept(Token.NULL);
    if (defaultUnset && !in.accept(Token.UNSET)) {
      throw in.expected("NULL or UNSET");
    }
    return new Modification.InsertJson(table, json, defaultUnset, in.acceptIfNotExists(), using());
  }

  private Modification update() {
    in.advance();
    QualifiedName table = in.table();
    Using using = using();
    in.expect(Token.SET);
    List<Assignment> assignments = assignments();
    List<Relation> where = clauses.where();
    boolean ifExists = acceptIfExists();
    return new Modification.Update(
        table, using, assignments, where, ifExists, ifExists ? List.of() : conditions());
  }

  private List<Assignment> assignments() {
    int position = in.position();
    int mark = lists.begin();
    do {
      lists.add(assignment());
    } while (in.accept(Token.COMMA));
    List<Assignment> assignments = lists.finish(mark);
    if (assignments.size() > 1) {
      checkCompatible(assignments, position);
    }
    return assignments;
  }

  private void checkCompatible(List<Assignment> assignments, int position) {
    Map<String, Assignment> byColumn = new HashMap<>();
    Set<List<String>> fields = new HashSet<>();
    for (Assignment assignment : assignments) {
      Assignment earlier = byColumn.put(assignment.column(), assignment);
      if (earlier instanceof Assignment.SetValue
          || (earlier != null && assignment instanceof Assignment.SetValue)
          || (assignment instanceof Assignment.SetField set
              && !fields.add(List.of(set.column(), set.field())))) {
        throw in.errorAt(
            position, "Multiple incompatible setting of column " + assignment.column());
      }
    }
  }

  private Assignment assignment() {
    String column = in.column();
    Term key = terms.optionalKey();
    if (key != null) {
      in.expect(Token.EQUAL);
      return new Assignment.SetElement(column, key, terms.value());
    }
    if (in.accept(Token.DOT)) {
      String field = in.field();
      in.expect(Token.EQUAL);
      return new Assignment.SetField(column, field, terms.value());
    }
    if (in.accept(Token.PLUS_EQUAL)) {
      return new Assignment.Add(column, terms.value());
    }
    if (in.accept(Token.MINUS_EQUAL)) {
      return new Assignment.Subtract(column, terms.value());
    }
    in.expect(Token.EQUAL);
    if (lookahead.atColumn()) {
      return change(column);
    }
    Term value = terms.valueBeforeColumn();
    if (!in.accept(Token.PLUS)) {
      return new Assignment.SetValue(column, value);
    }
    expectSameColumn(column, "X = <value> + X");
    return new Assignment.Prepend(column, value);
  }

  /** Reads the right side of {@code c = c + value} and its kin. */
  private Assignment change(String column) {
    Token operator = in.next();
    if (operator == Token.PLUS || operator == Token.MINUS) {
      boolean add = operator == Token.PLUS;
      expectSameColumn(column, add ? "X = X +<value>" : "X = X -<value>");
      in.advance();
      Term value = terms.value();
      return add ? new Assignment.Add(column, value) : new Assignment.Subtract(column, value);
    }
    if (operator != Token.INTEGER_CONSTANT) {
      throw in.expected("a value (text goes in single quotes)");
    }
    // In "c = c -1" the sign is part of the number.
    expectSameColumn(column, "X = X - <value>");
    return new Assignment.Add(column, terms.constant());
  }

  private void expectSameColumn(String column, String form) {
    int position = in.position();
    if (!in.column().equals(column)) {
      throw in.errorAt(
          position,
          "Only expressions of the form "
              + form
              + " can change a column; name the same one on both sides");
    }
  }

  private Modification delete() {
    in.advance();
    List<Deletion> deletions = in.at(Token.FROM) ? List.of() : deletions();
    in.expect(Token.FROM);
    QualifiedName table = in.table();
    Using using = clauses.using(/* allowsTimestamp= */ true, /* allowsTtl= */ false);
    List<Relation> where = clauses.where();
    boolean ifExists = acceptIfExists();
    return new Modification.Delete(
        table, deletions, using, where, ifExists, ifExists ? List.of() : conditions());
  }

  private List<Deletion> deletions() {
    int mark = lists.begin();
    do {
      String column = in.column();
      Term key = terms.optionalKey();
      if (key != null) {
        lists.add(new Deletion.Element(column, key));
      } else if (in.accept(Token.DOT)) {
        lists.add(new Deletion.Field(column, in.field()));
      } else {
        lists.add(new Deletion.Column(column));
      }
    } while (in.accept(Token.COMMA));
    return lists.finish(mark);
  }

  /** A column may be named "exists", so the phrase counts only where the statement ends with it. */
  private boolean acceptIfExists() {
    int position = in.position();
    if (!in.accept(Token.IF, Token.EXISTS)) {
      return false;
    }
    return switch (in.token()) {
      case END, SEMICOLON, INSERT, UPDATE, DELETE, APPLY -> true;
      default -> {
        in.rewind(position);
        yield false;
      }
    };
  }

  private List<Condition> conditions() {
    return in.accept(Token.IF) ? clauses.conditions() : List.of();
  }

  private Using using() {
    return clauses.using(/* allowsTimestamp= */ true, /* allowsTtl= */ true);
  }
}
