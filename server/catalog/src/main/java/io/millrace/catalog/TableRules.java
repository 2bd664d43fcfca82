package io.millrace.catalog;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.WireWriter;
import java.nio.charset.StandardCharsets;

/** What holds for every table in a catalog, whichever command made or changed it. */
final class TableRules {
  private TableRules() {}

  static void check(Table table) {
    for (Column column : table.columns()) {
      checkNameLength("column", column.name());
      UserTypes.checkSize(column.type(), "column " + column.name());
      if (column.isPrimaryKey()) {
        checkKeyColumn(column);
      }
    }
    for (Column column : table.columns()) {
      if (!column.isPrimaryKey()) {
        checkValueColumn(table, column);
      }
    }
    checkOptions(table);
  }

  /** Results carry names as the protocol's [string], which has a 16-bit length. */
  static void checkNameLength(String what, String name) {
    int bytes = name.getBytes(StandardCharsets.UTF_8).length;
    if (bytes > WireWriter.MAX_SHORT_LENGTH) {
      throw CqlException.invalid(
          "The name of a %s may take at most %d bytes, not %d"
              .formatted(what, WireWriter.MAX_SHORT_LENGTH, bytes));
    }
  }

  static String mixedCounters(Table table, Column column) {
    return "Cannot mix counter and non counter columns in table %s: column '%s' needs another table"
        .formatted(table, column.name());
  }

  private static void checkKeyColumn(Column column) {
    CqlType type = column.type();
    String where = "for PRIMARY KEY column '" + column.name() + "'";
    if (type.isMultiCell()) {
      throw CqlException.invalid(
          "Invalid non-frozen %s type %s %s; write frozen<%s>"
              .formatted(
                  type instanceof UserType ? "user-defined" : "collection",
                  type.cqlName(),
                  where,
                  type.cqlName()));
    }
    if (type == NativeType.COUNTER) {
      throw CqlException.invalid("counter type is not supported " + where);
    }
    if (type.contains(NativeType.DURATION)) {
      throw CqlException.invalid("duration type is not supported " + where);
    }
  }

  private static void checkValueColumn(Table table, Column column) {
    if (column.isStatic() && table.clustering().isEmpty()) {
      throw CqlException.invalid(
          "Static columns need a table with a clustering column; add one, or remove STATIC from"
              + " column "
              + column.name());
    }
    if (table.isCounter() && column.type() != NativeType.COUNTER) {
      throw CqlException.invalid(mixedCounters(table, column));
    }
    if (column.type() instanceof UserType user
        && user.isMultiCell()
        && user.fieldTypes().stream().anyMatch(CqlType::isMultiCell)) {
      throw CqlException.invalid(
          ("Non-frozen UDTs with nested non-frozen collections are not supported: freeze the"
                  + " collections in type %s, or column %s of table %s")
              .formatted(user.name(), column.name(), table));
    }
  }

  private static void checkOptions(Table table) {
    TableOptions options = table.options();
    if (table.isCounter() && options.defaultTtl() > 0) {
      throw CqlException.invalid(
          "Cannot set default_time_to_live, since counters never expire; remove the option");
    }
    int least = (Integer) options.get(TableOption.MIN_INDEX_INTERVAL);
    int most = (Integer) options.get(TableOption.MAX_INDEX_INTERVAL);
    if (most < least) {
      throw CqlException.config(
          "max_index_interval must be greater than or equal to min_index_interval (%d), not %d"
              .formatted(least, most));
    }
  }
}
