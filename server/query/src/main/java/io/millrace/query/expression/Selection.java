package io.millrace.query.expression;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Selector;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.ResultMetadata;
import io.millrace.protocol.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a query makes of its rows: the columns of its result, and their values. Immutable. */
public final class Selection {
  /** Folds the rows of one group after another into one result row each. For one request. */
  public interface Group {
    /** Adds the scope's row. */
    void add(Scope scope);

    /** Appends the result row, also of a group with no rows, and starts a new group. */
    void finish(Scope scope, WireWriter out);
  }

  private final Expression[] values;
  private final List<Column> columns;
  private final ResultMetadata metadata;

  /** Plans the selectors, of which none stands for {@code *}. */
  public Selection(Expressions expressions, List<Selector> selectors, boolean json) {
    Table table = expressions.table();
    if (json) {
      throw CqlException.unsupported("SELECT JSON");
    }
    List<Column> read = new ArrayList<>();
    for (Selector selector : selectors) {
      if (!(selector.term() instanceof Term.Column(String name))) {
        throw CqlException.unsupported("The selector " + selector.term());
      }
      read.add(expressions.column(name));
    }
    columns = selectors.isEmpty() ? table.columns() : read;
    values = new Expression[columns.size()];
    List<ColumnSpec> specs = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Column column = columns.get(i);
      String alias = selectors.isEmpty() ? null : selectors.get(i).alias();
      values[i] = new ColumnValue(column);
      String name = Objects.requireNonNullElse(alias, column.name());
      specs.add(new ColumnSpec(table.keyspace(), table.name(), name, column.type()));
    }
    metadata = new ResultMetadata(specs);
  }

  public ResultMetadata metadata() {
    return metadata;
  }

  /** The columns that the selectors read. */
  public List<Column> columns() {
    return columns;
  }

  public boolean hasAggregates() {
    return false;
  }

  /** Appends the result row of the scope's row, as [bytes] for each column. */
  public void write(Scope scope, WireWriter out) {
    for (Expression value : values) {
      value.appendSized(scope, out);
    }
  }

  public Group newGroup() {
    throw CqlException.unsupported("GROUP BY");
  }
}
