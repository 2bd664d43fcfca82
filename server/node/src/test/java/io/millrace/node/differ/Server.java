package io.millrace.node.differ;

import java.util.List;

/** Something that plays scripts. For one thread at a time. */
interface Server extends AutoCloseable {
  /** Plays the steps in a new keyspace, and returns the lines of each one's result. */
  List<List<String>> play(List<Step> steps);

  @Override
  void close();
}
