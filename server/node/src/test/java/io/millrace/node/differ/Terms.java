package io.millrace.node.differ;

import io.millrace.node.differ.Shape.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the values of one statement: as literals, or if it is prepared mostly as markers. */
final class Terms {
  /** Clauses are not made in the order of the text, so a marker holds its value until the end. */
  private static final Pattern MARKER = Pattern.compile("«([^»]*)»");

  private final Dice dice;
  private final boolean prepared;

  Terms(Dice dice) {
    this.dice = dice;
    this.prepared = dice.chance(25);
  }

  /** A value where null and unset are mistakes, and so rare. */
  String of(Value value) {
    return term(value, 0.3);
  }

  String of(Column column) {
    return mayBeEmpty(column.type(), 0.7) ? marker(Step.Cql.EMPTY) : of(column.value(dice));
  }

  /** Never null, which Cassandra fails to refuse in the bound of a slice or of a token range. */
  String bound(Value value) {
    return term(value, 0);
  }

  String of(int least, int most) {
    return of(Value.of(dice.between(least, most)));
  }

  /** A value to store or to test against, which is often null or unset. */
  String nullable(Type type) {
    return mayBeEmpty(type, 4) ? marker(Step.Cql.EMPTY) : term(type.value(dice), 8);
  }

  /** What follows IN. */
  String alternatives(Supplier<Value> values, boolean repeats) {
    List<Value> drawn = dice.repeat(dice.chance(5) ? 0 : 1, 4, values);
    // Containers can be equal though they are written differently.
    List<Value> chosen =
        repeats
            ? drawn
            : drawn.stream()
                .distinct()
                .limit(drawn.stream().anyMatch(Value::isContainer) ? 1 : 4)
                .toList();
    Value list = Value.join("[]", "[]", chosen);
    if (prepared && list.bindable() && dice.chance(40)) {
      return marker(list.cql());
    }
    return "(" + String.join(", ", chosen.stream().map(this::of).toList()) + ")";
  }

  private boolean mayBeEmpty(Type type, double percent) {
    return prepared
        && type.is("int", "bigint", "boolean", "uuid", "double")
        && dice.chance(percent);
  }

  private String term(Value value, double missingPercent) {
    String cql = dice.chance(missingPercent) ? "null" : value.cql();
    if (!prepared || !value.bindable() || dice.chance(15)) {
      return cql;
    }
    return marker(dice.chance(missingPercent) ? Step.Cql.UNSET : cql);
  }

  private static String marker(String value) {
    return "«" + value + "»";
  }

  Step.Cql finish(String text, int pageSize, int second, long timestamp) {
    List<String> values = new ArrayList<>();
    Matcher markers = MARKER.matcher(text);
    while (markers.find()) {
      values.add(markers.group(1));
    }
    return new Step.Cql(markers.replaceAll("?"), prepared, values, pageSize, second, timestamp);
  }
}
