package io.millrace.query.expression;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.json.JsonColumns;
import io.millrace.protocol.json.JsonReader;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of one INSERT JSON, read once for all of its columns. Reusable. */
final class JsonRow {
  private static final int KEPT_CAPACITY = 4096;

  private final WireWriter values = new WireWriter();
  private int[] spans = {};
  private @Nullable Expression source;
  private int firstValue;

  /** One column of the object that {@code json} gives. */
  record Member(Expression json, JsonColumns columns, int index, CqlType type, int ifAbsent)
      implements Expression {
    @Override
    @SuppressWarnings("ReferenceEquality") // The columns of one statement share one source.
    public int append(Scope scope, WireWriter out) {
      JsonRow row = scope.jsonRow();
      // A batch can hold one prepared statement many times, each with values of its own.
      if (row.source != json || row.firstValue != scope.firstValue()) {
        row.read(this, scope);
      }
      int length = row.spans[2 * index + 1];
      if (length >= 0) {
        out.writeRaw(row.values.array(), row.spans[2 * index], length);
        return length;
      }
      return length == JsonReader.ABSENT ? ifAbsent : NULL;
    }
  }

  /** The value of each of the table's columns, in their order. */
  static List<Expression> members(Table table, Expression json, boolean defaultUnset) {
    List<CqlType> types = table.columns().stream().map(Column::type).toList();
    JsonColumns columns =
        new JsonColumns(table.columns().stream().map(Column::name).toList(), types);
    int ifAbsent = defaultUnset ? Expression.UNSET : Expression.NULL;
    return IntStream.range(0, types.size())
        .<Expression>mapToObj(i -> new Member(json, columns, i, types.get(i), ifAbsent))
        .toList();
  }

  void forget() {
    if (source != null) {
      source = null;
      values.reset(KEPT_CAPACITY);
    }
  }

  private void read(Member member, Scope scope) {
    source = null;
    values.reset(KEPT_CAPACITY);
    if (spans.length < 2 * member.columns.size()) {
      spans = new int[2 * member.columns.size()];
    }
    int length = member.json.append(scope, values);
    if (length == Expression.UNSET) {
      throw CqlException.invalid("Invalid unset value for the text of INSERT JSON");
    }
    JsonReader.readRow(member.columns, values.array(), 0, length, values, spans);
    source = member.json;
    firstValue = scope.firstValue();
  }
}
