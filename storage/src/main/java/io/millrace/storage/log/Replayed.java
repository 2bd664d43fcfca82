package io.millrace.storage.log;

import java.util.List;
import java.util.Map;

/**
 * What a {@link Replay} found, and a {@link CommitLog} goes on from.
 *
 * @param lastBatch where the last whole batch starts, or 0
 * @param end where it ends, or 0
 * @param salt that of its segment
 * @param sealed whether that batch holds no records
 * @param segmentBytes how far each segment was used, by sequence number
 * @param faults the damage that salvage passed over, each with its file and offset
 */
public record Replayed(
    long lastBatch,
    long end,
    long salt,
    boolean sealed,
    Map<Long, Integer> segmentBytes,
    List<String> faults) {
  /** For a directory that has nothing to replay. */
  public static final Replayed NOTHING = new Replayed(0, 0, 0, true, Map.of(), List.of());
}
