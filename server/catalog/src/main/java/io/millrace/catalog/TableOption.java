package io.millrace.catalog;

import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of a table, in the order in which DESCRIBE prints them. */
public enum TableOption {
  ADDITIONAL_WRITE_POLICY,
  ALLOW_AUTO_SNAPSHOT,
  BLOOM_FILTER_FP_CHANCE,
  CACHING,
  CDC,
  COMMENT,
  COMPACTION,
  COMPRESSION,
  MEMTABLE,
  CRC_CHECK_CHANCE,
  DEFAULT_TIME_TO_LIVE,
  EXTENSIONS,
  GC_GRACE_SECONDS,
  INCREMENTAL_BACKUPS,
  MAX_INDEX_INTERVAL,
  MEMTABLE_FLUSH_PERIOD_IN_MS,
  MIN_INDEX_INTERVAL,
  READ_REPAIR,
  SPECULATIVE_RETRY;

  private final String cqlName = name().toLowerCase(Locale.ROOT);

  /** The option that has this name in CQL, if any. */
  public static @Nullable TableOption named(String cqlName) {
    for (TableOption option : values()) {
      if (option.cqlName.equals(cqlName)) {
        return option;
      }
    }
    return null;
  }

  public String cqlName() {
    return cqlName;
  }

  /** The type of the value, which is held as {@link io.millrace.protocol.types.Values} has it. */
  public CqlType type() {
    return switch (this) {
      case ADDITIONAL_WRITE_POLICY, COMMENT, MEMTABLE, READ_REPAIR, SPECULATIVE_RETRY ->
          NativeType.TEXT;
      case ALLOW_AUTO_SNAPSHOT, CDC, INCREMENTAL_BACKUPS -> NativeType.BOOLEAN;
      case BLOOM_FILTER_FP_CHANCE, CRC_CHECK_CHANCE -> NativeType.DOUBLE;
      case CACHING, COMPACTION, COMPRESSION -> new MapType(NativeType.TEXT, NativeType.TEXT, true);
      case EXTENSIONS -> new MapType(NativeType.TEXT, NativeType.BLOB, true);
      case DEFAULT_TIME_TO_LIVE,
          GC_GRACE_SECONDS,
          MAX_INDEX_INTERVAL,
          MEMTABLE_FLUSH_PERIOD_IN_MS,
          MIN_INDEX_INTERVAL ->
          NativeType.INT;
    };
  }

  /** The value that Cassandra 5.0 gives a table that does not set one. */
  public Object defaultValue() {
    return switch (this) {
      case ADDITIONAL_WRITE_POLICY, SPECULATIVE_RETRY -> "99p";
      case ALLOW_AUTO_SNAPSHOT, INCREMENTAL_BACKUPS -> true;
      case BLOOM_FILTER_FP_CHANCE -> 0.01;
      case CACHING -> Map.of("keys", "ALL", "rows_per_partition", "NONE");
      case CDC -> false;
      case COMMENT -> "";
      case COMPACTION ->
          Map.of(
              "class", "org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy",
              "max_threshold", "32",
              "min_threshold", "4");
      case COMPRESSION ->
          Map.of(
              "chunk_length_in_kb", "16",
              "class", "org.apache.cassandra.io.compress.LZ4Compressor");
      case MEMTABLE -> "default";
      case CRC_CHECK_CHANCE -> 1.0;
      case DEFAULT_TIME_TO_LIVE, MEMTABLE_FLUSH_PERIOD_IN_MS -> 0;
      case EXTENSIONS -> Map.of();
      case GC_GRACE_SECONDS -> 864_000;
      case MAX_INDEX_INTERVAL -> 2048;
      case MIN_INDEX_INTERVAL -> 128;
      case READ_REPAIR -> "BLOCKING";
    };
  }
}
