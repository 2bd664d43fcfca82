package io.millrace.query.where;

import io.millrace.catalog.Column;
import io.millrace.protocol.cql.Operator;
import io.millrace.query.expression.ColumnValue;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Marker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The EQ and IN restrictions of the leading columns of a partition key or a clustering. */
public final class KeyPrefix {
  final Restriction[] restrictions;
  private final int columnCount;

  /** Takes choices from the restrictions for as long as each starts where the last one ended. */
  KeyPrefix(List<Column> key, List<Restriction> all) {
    List<Restriction> taken = new ArrayList<>(key.size());
    int next = 0;
    for (int i = 0; i < all.size() && next < key.size(); i++) {
      Restriction restriction = all.get(i);
      if (restriction.isChoice() && restriction.first().id() == key.get(next).id()) {
        taken.add(restriction);
        next += restriction.columns().size();
        i = -1;
      }
    }
    restrictions = taken.toArray(new Restriction[0]);
    columnCount = next;
  }

  /** The prefix in which each column equals one expression, as in an INSERT. */
  public static KeyPrefix of(List<Column> columns, List<Expression> values) {
    List<Restriction> all = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Operand value = new Operand(List.of(values.get(i)), false);
      all.add(new Restriction(List.of(column), false, new ColumnValue(column), Operator.EQ, value));
    }
    return new KeyPrefix(columns, all);
  }

  public int columnCount() {
    return columnCount;
  }

  /** Whether there can be any number of combinations but one. */
  public boolean hasIn() {
    return Arrays.stream(restrictions).anyMatch(each -> !each.operand().isSingle());
  }

  /** The marker of each column, by which drivers route; none unless each is just a marker. */
  public int[] markers() {
    int[] indexes = new int[restrictions.length];
    for (int i = 0; i < indexes.length; i++) {
      Operand operand = restrictions[i].operand();
      if (!operand.isSingle() || !(operand.values().getFirst() instanceof Marker marker)) {
        return new int[0];
      }
      indexes[i] = marker.index();
    }
    return indexes;
  }

  boolean covers(Restriction restriction) {
    for (Restriction each : restrictions) {
      if (each.first().id() == restriction.first().id()) {
        return true;
      }
    }
    return false;
  }
}
