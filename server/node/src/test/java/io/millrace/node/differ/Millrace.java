package io.millrace.node.differ;

import io.millrace.catalog.Table;
import io.millrace.node.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A node in this JVM. */
final class Millrace implements Server {
  private final Path directory;
  private final boolean plain;
  private TestNode node;
  private int starts;

  private Millrace(Path directory, boolean plain) {
    this.directory = directory;
    this.plain = plain;
    node = start();
  }

  /** One shard that answers from memory, in one page. */
  static Millrace plain(Path directory) {
    return new Millrace(directory, true);
  }

  /** Pages and does all upkeep. Starts go through three, two and one shards, cache on and off. */
  static Millrace restless(Path directory) {
    return new Millrace(directory, false);
  }

  private TestNode start() {
    int turn = starts++;
    String shards = "shards=" + (plain ? 1 : 3 - turn % 3);
    return turn % 2 == 0
        ? new TestNode(directory, shards)
        : new TestNode(directory, shards, "cache=off");
  }

  @Override
  public List<List<String>> play(List<Step> steps) {
    List<List<String>> results = new ArrayList<>();
    try (Player player = new Player(node.node().cqlPort(), !plain)) {
      for (Step step : steps) {
        results.add(step instanceof Step.Cql cql ? player.run(cql) : List.of());
        if (step instanceof Step.Upkeep upkeep && !plain) {
          run(upkeep, player);
        }
      }
    }
    return results;
  }

  private void run(Step.Upkeep upkeep, Player player) {
    List<Table> tables = node.tablesOf(player.keyspace());
    switch (upkeep) {
      case FLUSH -> node.node().maintenance().flush(tables);
      case COMPACT -> node.node().maintenance().compact(tables);
      case RESTART -> {
        player.disconnect();
        node.close();
        node = start();
        player.reconnect(node.node().cqlPort());
      }
    }
  }

  @Override
  public void close() {
    node.close();
  }
}
