package io.millrace.storage.compaction;

import io.millrace.storage.file.Run;
import io.millrace.storage.options.Strategy;
import io.millrace.storage.options.Strategy.ByLevel;
import io.millrace.storage.options.Strategy.BySize;
import io.millrace.storage.options.Strategy.ByWindow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Runs that a strategy would merge with each other. This is all that tells the strategies apart.
 *
 * @param runs the smallest first
 * @param threshold how many runs make a merge due
 * @param patientThreshold the same while a table is being written. Merging twice as many at a time
 *     halves the number of times that a row is rewritten, and costs a read only filter tests.
 */
record Group(List<Run> runs, int threshold, int patientThreshold) {
  /** The size of the runs of the lowest level, before its fan-out. */
  private static final long LEVEL_BASE_BYTES = 1 << 20;

  /** Every run is in one group. */
  static List<Group> of(Strategy strategy, List<Run> runs) {
    List<Run> ascending = runs.stream().sorted(Comparator.comparingLong(Run::bytes)).toList();
    return switch (strategy.grouping()) {
      case BySize sizes -> bySize(sizes, ascending, strategy.maxRuns());
      case ByLevel levels -> byLevel(levels.scaling(), ascending);
      case ByWindow windows -> byWindow(windows, ascending, strategy.maxRuns());
    };
  }

  boolean isDue(boolean patient) {
    return runs.size() >= (patient ? patientThreshold : threshold);
  }

  private static List<Group> bySize(BySize sizes, List<Run> ascending, int maxRuns) {
    List<Group> groups = new ArrayList<>();
    int start = 0;
    while (start < ascending.size()) {
      long total = ascending.get(start).bytes();
      int end = start + 1;
      while (end < ascending.size()
          && fits(sizes, ascending.get(end).bytes(), (double) total / (end - start))) {
        total += ascending.get(end++).bytes();
      }
      boolean small = ascending.get(end - 1).bytes() < sizes.smallBytes();
      int patient = small ? sizes.threshold() : (int) Math.min(2L * sizes.threshold(), maxRuns);
      groups.add(new Group(ascending.subList(start, end), sizes.threshold(), patient));
      start = end;
    }
    return groups;
  }

  private static boolean fits(BySize sizes, long bytes, double meanBytes) {
    return bytes < sizes.smallBytes()
        || (bytes >= meanBytes * sizes.low() && bytes <= meanBytes * sizes.high());
  }

  private static List<Group> byLevel(List<Integer> scaling, List<Run> ascending) {
    List<Group> groups = new ArrayList<>();
    double limitBytes = LEVEL_BASE_BYTES;
    int start = 0;
    for (int level = 0; start < ascending.size(); level++) {
      int w = scaling.get(Math.min(level, scaling.size() - 1));
      limitBytes *= 2.0 + Math.abs(w);
      int end = start;
      while (end < ascending.size() && ascending.get(end).bytes() < limitBytes) {
        end++;
      }
      int threshold = 2 + Math.max(w, 0);
      groups.add(new Group(ascending.subList(start, end), threshold, threshold));
      start = end;
    }
    return groups;
  }

  /** The newest window is tiered by size, and each older one becomes a single run. */
  private static List<Group> byWindow(ByWindow windows, List<Run> ascending, int maxRuns) {
    TreeMap<Long, List<Run>> byStart =
        ascending.stream()
            .collect(
                Collectors.groupingBy(
                    run -> Math.floorDiv(run.maxTimestamp(), windows.window()),
                    TreeMap::new,
                    Collectors.toList()));
    List<Group> groups = new ArrayList<>();
    if (!byStart.isEmpty()) {
      groups.addAll(bySize(windows.newest(), byStart.pollLastEntry().getValue(), maxRuns));
    }
    byStart.values().forEach(runs -> groups.add(new Group(runs, 2, 2)));
    return groups;
  }
}
