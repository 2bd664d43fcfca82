package io.millrace.node;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * A file of statements, one a line, each followed by its result on lines that start with "> ". An
 * error is given by its kind, since the wording is each server's own.
 */
public final class CqlFile {
  private CqlFile() {}

  /** Gives the file's text again, with the results that the player gets for its statements. */
  static String play(Path file, Function<String, List<String>> player) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith(">")) {
        continue;
      }
      text.append(line).append('\n');
      if (!line.isBlank() && !line.startsWith("--")) {
        player.apply(line).forEach(result -> text.append("> ").append(result).append('\n'));
      }
    }
    return text.toString();
  }

  /** Runs a statement through all its pages. A page size of 0 is the session's. */
  static List<String> run(CqlSession session, String statement, boolean prepared, int pageSize) {
    try {
      ResultSet rows =
          prepared
              ? session.execute(session.prepare(statement).bind().setPageSize(pageSize))
              : session.execute(SimpleStatement.newInstance(statement).setPageSize(pageSize));
      return lines(rows);
    } catch (DriverException e) {
      return List.of("error " + e.getClass().getSimpleName());
    }
  }

  /** The columns of a result, if it has any, then its rows. */
  public static List<String> lines(ResultSet rows) {
    List<String> lines = new ArrayList<>();
    if (rows.getColumnDefinitions().size() > 0) {
      lines.add(header(rows.getColumnDefinitions()));
    }
    rows.forEach(row -> lines.add(format(row)));
    return lines;
  }

  /** Names and types, without the keyspace. */
  public static String header(Iterable<ColumnDefinition> columns) {
    StringJoiner header = new StringJoiner(" | ");
    for (ColumnDefinition column : columns) {
      header.add(
          column.getName().asInternal()
              + " "
              + column.getType().asCql(true, true).replaceAll("\\w+\\.", ""));
    }
    return header.toString();
  }

  private static String format(Row row) {
    StringJoiner values = new StringJoiner(" | ");
    for (int i = 0; i < row.size(); i++) {
      TypeCodec<Object> codec = row.codecRegistry().codecFor(row.getType(i));
      values.add(row.isNull(i) ? "null" : codec.format(row.get(i, codec)));
    }
    return values.toString();
  }
}
