package io.millrace.storage.options;

import java.util.List;

/**
 * The settings of the one compaction engine that stand for a Cassandra strategy.
 *
 * @param maxRuns the most runs that one compaction merges
 * @param fileBytes the size at which a run goes on in a new file
 */
public record Strategy(
    boolean enabled, Grouping grouping, int maxRuns, long fileBytes, Tombstones tombstones) {

  /** Which runs belong together, and how many of them are worth merging. */
  public sealed interface Grouping {}

  /** Runs within {@code low} to {@code high} times their mean size, and all small runs. */
  public record BySize(int threshold, double low, double high, long smallBytes)
      implements Grouping {}

  /**
   * Levels that grow by a fan-out of {@code 2 + |w|}. A level with {@code w >= 0} is merged when it
   * holds that many runs, any other when it holds two.
   *
   * @param scaling each level's {@code w}; the last also serves all higher levels
   */
  public record ByLevel(List<Integer> scaling) implements Grouping {}

  /** Runs whose newest writes share a window, measured in the unit of the table's timestamps. */
  public record ByWindow(long window, BySize newest) implements Grouping {}

  /**
   * When a run is rewritten alone, to drop what has expired.
   *
   * @param threshold the share of its entries that must be droppable
   * @param intervalSeconds how old it must be
   * @param unchecked whether to try even though older runs may keep the tombstones alive
   */
  public record Tombstones(double threshold, long intervalSeconds, boolean unchecked) {}
}
