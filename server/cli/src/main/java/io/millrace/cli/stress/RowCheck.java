package io.millrace.cli.stress;

import io.millrace.cli.stress.Profile.Step;
import io.millrace.cli.stress.TableData.Column;
import io.millrace.cli.stress.TableData.Kind;
import io.millrace.protocol.cql.Selector;
import io.millrace.protocol.cql.Statement;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.WireWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the rows that a SELECT returns: that their keys are among those asked for, and that their
 * values belong to those keys. A key column is known if it is selected, or fixed by the request.
 * For one thread.
 */
final class RowCheck {
  private static final int SHOWN_BYTES = 24;

  /** A key column at {@code place} in the result, or -1, and the hashes that the request allows. */
  private static final class Key {
    final Column column;
    final int place;
    final long[] asked;

    Key(Column column, int place, int choices) {
      this.column = column;
      this.place = place;
      asked = new long[choices];
    }

    boolean allows(long hash) {
      for (long each : asked) {
        if (each == hash) {
          return true;
        }
      }
      return asked.length == 0;
    }
  }

  private record Value(Column column, int place, boolean required) {}

  private final Population population;
  private final Key[] keys;
  private final Value[] values;
  private final int[] offsets;
  private final int[] lengths;
  private final WireWriter expected = new WireWriter();

  RowCheck(Step step, Workload workload) {
    population = workload.profile.population();
    Usage usage = workload.usages(step).getFirst();
    List<ColumnSpec> results = workload.prepared(step).results;
    List<String> selected = selected((Statement.Select) step.cql().parsed().statement(), results);
    offsets = new int[results.size()];
    lengths = new int[results.size()];
    List<Key> known = new ArrayList<>();
    List<TableData.Definition> unknown = new ArrayList<>();
    List<Value> checked = new ArrayList<>();
    for (Column column : workload.data(usage.table).columns()) {
      TableData.Definition definition = column.definition;
      int place = selected.indexOf(definition.name());
      int choices = usage.choices.getOrDefault(definition.name(), 0);
      if (definition.isKey() && (place >= 0 || choices == 1)) {
        known.add(new Key(column, place, choices));
      } else if (definition.isKey()) {
        unknown.add(definition);
      } else if (place >= 0 && workload.isPredictable(usage.table, definition)) {
        boolean required =
            step.expect() != Step.ANYTHING && workload.isFilled(usage.table, definition);
        checked.add(new Value(column, place, required));
      }
    }
    checked.removeIf(value -> unknown.stream().anyMatch(value.column().definition::dependsOn));
    keys = known.toArray(Key[]::new);
    values = checked.toArray(Value[]::new);
  }

  /** The columns whose values are checked. */
  List<String> checkedColumns() {
    return Stream.of(values).map(value -> value.column().definition.name()).toList();
  }

  /** Reads the reply's rows, and says what is wrong with the first bad one. */
  @Nullable String check(Request request, Reply reply, int rows) {
    if (rows > 0 && reply.columns != offsets.length) {
      return "a row has " + reply.columns + " columns, not " + offsets.length;
    }
    for (Key key : keys) {
      for (int i = 0; i < key.asked.length; i++) {
        key.asked[i] =
            key.column.keyHash(
                population.partitionAfter(request.partition, i),
                population.rowAfter(request.partition, request.row, i));
      }
    }
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < offsets.length; i++) {
        lengths[i] = reply.body.readInt();
        offsets[i] = reply.body.skip(Math.max(0, lengths[i]));
      }
      String fault = checkRow(reply.body.array());
      if (fault != null) {
        return fault;
      }
    }
    return null;
  }

  private @Nullable String checkRow(byte[] bytes) {
    long ofPartition = 0;
    long ofRow = 0;
    for (Key key : keys) {
      boolean partitionKey = key.column.definition.kind() == Kind.PARTITION_KEY;
      if (key.place >= 0 && lengths[key.place] < 0) {
        // A partition with only static values, or an aggregate of nothing, has no row to check.
        return null;
      }
      long hash =
          key.place < 0
              ? key.asked[0]
              : key.column.hash(bytes, offsets[key.place], lengths[key.place]);
      if (!key.allows(hash)) {
        return describe(key.column, key.place, bytes) + ", which was not asked for";
      }
      ofRow += hash;
      ofPartition += partitionKey ? hash : 0;
    }
    for (Value value : values) {
      int at = offsets[value.place()];
      int length = lengths[value.place()];
      if (length >= 0 || value.required()) {
        expected.clear();
        value.column().writeFor(ofPartition, ofRow, expected);
        if (length < 0
            || !Arrays.equals(expected.array(), 0, expected.length(), bytes, at, at + length)) {
          return describe(value.column(), value.place(), bytes)
              + ", not "
              + show(expected.array(), 0, expected.length());
        }
      }
    }
    return null;
  }

  private String describe(Column column, int place, byte[] bytes) {
    return column.definition.name() + " is " + show(bytes, offsets[place], lengths[place]);
  }

  private static String show(byte[] bytes, int at, int length) {
    return length < 0
        ? "null"
        : "0x"
            + HexFormat.of().formatHex(bytes, at, at + Math.min(length, SHOWN_BYTES))
            + (length > SHOWN_BYTES ? "... (" + length + " bytes)" : "");
  }

  /** For each column of the result, the table's column that it repeats, or "". */
  private static List<String> selected(Statement.Select select, List<ColumnSpec> results) {
    if (select.json() || select.selectors().isEmpty()) {
      return results.stream().map(ColumnSpec::name).toList();
    }
    return select.selectors().stream()
        .map(Selector::term)
        .map(term -> term instanceof Term.Column column ? column.name() : "")
        .toList();
  }
}
