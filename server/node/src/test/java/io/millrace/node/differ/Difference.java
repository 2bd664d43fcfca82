package io.millrace.node.differ;

import java.util.List;
import java.util.StringJoiner;

/** The results of a script's statement on two servers, where they are not the same. */
record Difference(int index, Step.Cql step, List<String> expected, List<String> actual) {
  static boolean isError(List<String> result) {
    return !result.isEmpty() && result.getFirst().startsWith("error ");
  }

  static boolean agree(List<String> expected, List<String> actual) {
    return (isError(expected) && isError(actual))
        ? expected.getFirst().equals(actual.getFirst())
        : expected.equals(actual);
  }

  boolean bothAnswered() {
    return !isError(expected) && !isError(actual);
  }

  /** Whether the tested server refused with such a message. */
  boolean actualMatches(String message) {
    return isError(actual) && actual.getLast().matches(Player.REMARK + "(" + message + ")");
  }

  /** Whether the servers may hold different data from here on. */
  boolean splitsData() {
    return wrote(expected) != wrote(actual);
  }

  private boolean wrote(List<String> result) {
    return !step.isQuery()
        && !isError(result)
        && result.stream().noneMatch(line -> line.startsWith("false"));
  }

  /** As the end of a CQL file: the expected result, and the other in comments. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n", step + "\n", "\n");
    expected.forEach(line -> text.add(line.startsWith(Player.REMARK) ? line : "> " + line));
    actual.forEach(line -> text.add("-- but got: " + line));
    return text.toString();
  }
}
