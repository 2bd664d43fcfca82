package io.millrace.storage.manifest;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one shard holds. A sorted file that no manifest names is rubbish from a crash.
 *
 * @param shardCount how many shards the node had when this was written
 * @param logStart where replay starts; the log is released only up to a value that is durable here
 * @param nextFileId no file that was ever named has this id or a higher one
 * @param tables by id
 */
public record Manifest(int shardCount, long logStart, long nextFileId, Map<Integer, Table> tables) {
  /**
   * One table's part.
   *
   * @param flushedPosition its records below this log position are in its files
   * @param truncatedPosition its records below this log position were discarded
   * @param files the names of its live files
   */
  public record Table(long flushedPosition, long truncatedPosition, List<String> files) {
    public Table {
      files = List.copyOf(files);
    }
  }

  public Manifest {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
  }

  /** The highest log position in here, which new records must lie above. */
  public long highestPosition() {
    return tables.values().stream()
        .mapToLong(table -> Math.max(table.flushedPosition, table.truncatedPosition))
        .reduce(logStart, Math::max);
  }
}
