package io.millrace.storage.options;

import static io.millrace.storage.options.OptionReader.refusal;
import static io.millrace.storage.options.OptionReader.require;

import io.millrace.storage.options.Strategy.ByLevel;
import io.millrace.storage.options.Strategy.BySize;
import io.millrace.storage.options.Strategy.ByWindow;
import io.millrace.storage.options.Strategy.Grouping;
import io.millrace.storage.options.Strategy.Tombstones;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** A table's {@code compaction} option, checked. */
public final class CompactionOptions {
  private static final String PACKAGE = "org.apache.cassandra.db.compaction.";
  private static final long MIB = 1 << 20;
  private static final long DEFAULT_FILE_BYTES = 128 * MIB;

  private final Map<String, String> normalized;
  private final OptionReader reader;
  private final Strategy strategy;
  private final int minThreshold;
  private int maxRuns;
  private long fileBytes = DEFAULT_FILE_BYTES;

  public CompactionOptions(Map<String, String> options) {
    reader = new OptionReader(options);
    String name = reader.text("class");
    if (name == null) {
      throw refusal("Missing sub-option 'class' for the 'compaction' option");
    }
    String simpleName = name.startsWith(PACKAGE) ? name.substring(PACKAGE.length()) : name;
    minThreshold = reader.integer("min_threshold", 4);
    maxRuns = reader.integer("max_threshold", 32);
    require(
        minThreshold > 0 && maxRuns > 0,
        "Disabling compaction by setting compaction thresholds to 0 has been removed, set the"
            + " compaction option 'enabled' to false instead.");
    require(
        minThreshold >= 2, "Min compaction threshold cannot be less than 2 (got %d)", minThreshold);
    require(
        minThreshold <= maxRuns,
        "Min compaction threshold (got %d) cannot be greater than max compaction threshold (got"
            + " %d)",
        minThreshold,
        maxRuns);
    normalized = new TreeMap<>(options);
    normalized.put("class", PACKAGE + simpleName);
    if (!simpleName.equals("UnifiedCompactionStrategy")) {
      normalized.putIfAbsent("min_threshold", Integer.toString(minThreshold));
      normalized.putIfAbsent("max_threshold", Integer.toString(maxRuns));
    }

    Grouping grouping =
        switch (simpleName) {
          case "SizeTieredCompactionStrategy" -> sizeTiered();
          case "LeveledCompactionStrategy" -> leveled();
          case "TimeWindowCompactionStrategy" -> timeWindow();
          case "UnifiedCompactionStrategy" -> unified();
          default ->
              throw refusal(
                  "Unable to find compaction strategy class '%s'",
                  name.contains(".") ? name : PACKAGE + name);
        };
    strategy =
        new Strategy(reader.flag("enabled", true), grouping, maxRuns, fileBytes, tombstones());
    reader.flag("log_all", false);
    reader.flag("only_purge_repaired_tombstones", false);
    reader.choice("provide_overlapping_tombstones", List.of("NONE", "ROW", "CELL"));
    require(
        reader.unread().isEmpty(),
        "Properties specified %s are not understood by %s",
        reader.unread(),
        simpleName);
  }

  public Strategy strategy() {
    return strategy;
  }

  public Map<String, String> normalized() {
    return Collections.unmodifiableMap(normalized);
  }

  private Tombstones tombstones() {
    double threshold = reader.real("tombstone_threshold", 0.2);
    require(threshold >= 0, "tombstone_threshold must be greater than 0, but was %f", threshold);
    long interval = reader.wide("tombstone_compaction_interval", 86_400);
    require(
        interval >= 0,
        "tombstone_compaction_interval must be greater than 0, but was %d",
        interval);
    return new Tombstones(
        threshold, interval, reader.flag("unchecked_tombstone_compaction", false));
  }

  private BySize sizeTiered() {
    long smallBytes = reader.wide("min_sstable_size", 50 * MIB);
    require(smallBytes >= 0, "min_sstable_size must be non negative: %d", smallBytes);
    double low = reader.real("bucket_low", 0.5);
    double high = reader.real("bucket_high", 1.5);
    require(
        high > low,
        "bucket_high value (%s) is less than or equal to the bucket_low value (%s)",
        high,
        low);
    return new BySize(minThreshold, low, high, smallBytes);
  }

  private ByLevel leveled() {
    fileBytes = positive("sstable_size_in_mb", 160) * MIB;
    int fanout = positive("fanout_size", 10);
    reader.flag("single_sstable_uplevel", true);
    // Cassandra tiers its first level by size, and takes the options for that.
    sizeTiered();
    return new ByLevel(List.of(2 - Math.max(fanout, 2)));
  }

  private ByWindow timeWindow() {
    TimeUnit unit = unit("compaction_window_unit", "DAYS", "HOURS", "MINUTES");
    TimeUnit resolution =
        unit("timestamp_resolution", "MICROSECONDS", "SECONDS", "MILLISECONDS", "NANOSECONDS");
    int size = positive("compaction_window_size", 1);
    expiryOptions();
    return new ByWindow(resolution.convert(size, unit), sizeTiered());
  }

  private ByLevel unified() {
    String scaling = reader.text("scaling_parameters", "T4");
    long target = reader.bytes("target_sstable_size", DEFAULT_FILE_BYTES);
    require(target >= MIB, "target_sstable_size must be at least 1MiB");
    fileBytes = target;
    reader.bytes("min_sstable_size", 0);
    reader.bytes("flush_size_override", 0);
    positive("base_shard_count", 4);
    double growth = reader.real("sstable_growth", 0.333);
    require(growth >= 0 && growth <= 1, "sstable_growth %s must be between 0 and 1", growth);
    int most = reader.integer("max_sstables_to_compact", 0);
    maxRuns = most > 0 ? Math.max(most, 2) : maxRuns;
    reader.choice("overlap_inclusion_method", List.of("TRANSITIVE", "SINGLE", "NONE"));
    reader.flag("parallelize_output_shards", true);
    expiryOptions();
    return new ByLevel(
        Arrays.stream(scaling.split(",", -1)).map(level -> scaling(level.strip())).toList());
  }

  private static int scaling(String level) {
    if (level.equals("N")) {
      return 0;
    }
    if (level.matches("[+-]?\\d{1,6}")) {
      return Integer.parseInt(level);
    }
    require(
        level.matches("[LT]\\d{1,6}"),
        "Scaling parameter %s must match N, L<fan-out>, T<fan-out> or an integer",
        level);
    int fanout = Integer.parseInt(level.substring(1));
    require(fanout >= 2, "Fan factor cannot be lower than 2 in %s", level);
    return level.startsWith("T") ? fanout - 2 : 2 - fanout;
  }

  private void expiryOptions() {
    long frequency = reader.wide("expired_sstable_check_frequency_seconds", 600);
    require(
        frequency >= 0,
        "expired_sstable_check_frequency_seconds must not be negative, but was %d",
        frequency);
    require(
        !reader.flag("unsafe_aggressive_sstable_expiration", false),
        "unsafe_aggressive_sstable_expiration is not supported: it can bring deleted data back");
  }

  private TimeUnit unit(String name, String... units) {
    return TimeUnit.valueOf(reader.choice(name, List.of(units)));
  }

  private int positive(String name, int fallback) {
    int value = reader.integer(name, fallback);
    require(value > 0, "%s must be larger than 0, but was %d", name, value);
    return value;
  }
}
