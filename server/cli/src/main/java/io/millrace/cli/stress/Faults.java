package io.millrace.cli.stress;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts what went wrong, and keeps the first few descriptions. Any thread may call. */
final class Faults {
  private static final int EXAMPLES_OF_A_KIND = 3;

  enum Kind {
    /** The server answered with an error. */
    ERRORS,
    /** A value, a key or a condition's outcome is not the right one, or there are too many rows. */
    WRONG,
    /** There are too few rows. */
    MISSING,
    /** No answer came in time, or the connection broke. */
    UNANSWERED
  }

  private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
  private final List<String> examples = new ArrayList<>();

  synchronized void add(Kind kind, int count, String description) {
    if (count(kind) < EXAMPLES_OF_A_KIND && !examples.contains(description)) {
      examples.add(description);
    }
    counts.merge(kind, (long) count, Long::sum);
  }

  synchronized long count(Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  synchronized long total() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  synchronized List<String> examples() {
    return List.copyOf(examples);
  }
}
