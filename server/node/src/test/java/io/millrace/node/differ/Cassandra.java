package io.millrace.node.differ;

import java.util.List;

/** A Cassandra on loopback. It never pages, so that its answers do not depend on its paging. */
record Cassandra(int port) implements Server {
  @Override
  public List<List<String>> play(List<Step> steps) {
    try (Player player = new Player(port, false)) {
      return steps.stream()
          .map(step -> step instanceof Step.Cql cql ? player.run(cql) : List.<String>of())
          .toList();
    }
  }

  @Override
  public void close() {}
}
