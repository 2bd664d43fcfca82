package io.millrace.protocol.cql;

import io.millrace.protocol.CqlException;

/**
 * Keeps both the parser's recursion and the tree's height within {@link Parser#MAX_DEPTH}. The two
 * differ: a loop reads {@code a + b + c}, yet each operator pushes all that precedes it a level
 * down.
 */
final class Depth {
  private int current;

  /** The level of the lowest node so far in the innermost open term or type. */
  private int lowest;

  void clear() {
    current = 0;
    lowest = 0;
  }

  /** Opens a term or a type, and returns what {@link #leave} needs. */
  int enter() {
    int outer = lowest;
    lowest = checked(++current);
    return outer;
  }

  void leave(int outer) {
    current--;
    lowest = Math.max(lowest, outer);
  }

  /** Notes a new node above what has been read of the innermost open term. */
  void wrap() {
    lowest = checked(lowest + 1);
  }

  private static int checked(int level) {
    if (level > Parser.MAX_DEPTH) {
      throw CqlException.invalid(
          "An expression or type is nested beyond the limit of "
              + Parser.MAX_DEPTH
              + " levels (each operator counts as one): simplify it");
    }
    return level;
  }
}
