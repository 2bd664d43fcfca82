package io.millrace.replica.view;

import io.millrace.replica.PartitionId;
import io.millrace.storage.Write;
import io.millrace.storage.disk.Futures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * The writes to tables with views, in a line for each partition that has any. All that have
 * gathered during one {@link Round} share the next, so a hot partition shares log syncs.
 */
final class Lines {
  static final int GROUP_BYTES = 512 << 10;
  private static final int MAX_ROUNDS = 256;

  private static final class Line {
    final ArrayDeque<Write> waiting = new ArrayDeque<>();

    /** How many of the first writes must each have a round of their own. */
    int singles;

    CompletableFuture<Void> vacated = CompletableFuture.completedFuture(null);
  }

  private final ShardViews shard;
  private final Map<PartitionId, Line> lines = new HashMap<>();
  private final ArrayDeque<PartitionId> ready = new ArrayDeque<>();
  private int rounds;
  private int pauses;
  private boolean scheduled;

  Lines(ShardViews shard) {
    this.shard = shard;
  }

  void add(Write write) {
    PartitionId partition = PartitionId.of(write.address());
    Line line = lines.get(partition);
    if (line == null) {
      line = new Line();
      lines.put(partition, line);
      ready.add(partition);
      wake();
    }
    line.waiting.add(write);
  }

  /** Starts no round for the time being. */
  void pauseUntil(CompletableFuture<Void> event) {
    pauses++;
    var _ =
        event.thenRun(
            () -> {
              pauses--;
              wake();
            });
  }

  /** Says that another round may be able to start. */
  void wake() {
    if (!scheduled && !ready.isEmpty()) {
      scheduled = true;
      shard.store.later(this::startRounds);
    }
  }

  private void startRounds() {
    scheduled = false;
    while (pauses == 0 && !ready.isEmpty() && rounds < MAX_ROUNDS && shard.hasRoom()) {
      PartitionId partition = ready.remove();
      Line line = line(partition);
      line.vacated = new CompletableFuture<>();
      rounds++;
      shard
          .own(new Round(shard, partition, group(line), shard.projectionsOf(partition.table())))
          .readPage();
    }
  }

  private static List<Write> group(Line line) {
    List<Write> group = new ArrayList<>(List.of(line.waiting.remove()));
    if (line.singles > 0) {
      line.singles--;
      return group;
    }
    if (group.getFirst() instanceof Resumed) {
      return group;
    }
    for (long bytes = group.getFirst().length();
        !line.waiting.isEmpty();
        group.add(line.waiting.remove())) {
      bytes += line.waiting.element().length();
      if (bytes > GROUP_BYTES || line.waiting.element() instanceof Resumed) {
        break;
      }
    }
    return group;
  }

  void retrySingly(PartitionId partition, List<Write> writes) {
    Line line = line(partition);
    writes.reversed().forEach(line.waiting::addFirst);
    line.singles = writes.size();
  }

  /** The partition's round has applied its writes, or never will. */
  void vacate(PartitionId partition) {
    Line line = line(partition);
    rounds--;
    if (line.waiting.isEmpty()) {
      lines.remove(partition);
    } else {
      ready.add(partition);
    }
    line.vacated.complete(null);
    wake();
  }

  /** Completes when the rounds that have started have vacated their partitions. */
  CompletableFuture<Void> vacated() {
    return Futures.all(List.copyOf(lines.values()), line -> line.vacated);
  }

  private Line line(PartitionId partition) {
    return Objects.requireNonNull(lines.get(partition));
  }
}
