package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.ManualClock;
import io.millrace.storage.StorageException;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.simulation.History.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The life of one data directory, decided by a seed: processes with any number of shards serve
 * overlapping requests while the disk fails and fills, and end by a crash, a kill or a shutdown,
 * also in the midst of starting. Every read is checked against the {@link History}.
 */
final class Simulation {
  private static final int PROCESSES = 3;
  private static final int MAX_STEPS = 160;
  private static final long SECOND_NS = 1_000_000_000;

  final SimulatedFileSystem files;

  private final SplittableRandom random;
  private final ManualClock clock;
  private final Workload workload;
  private final History history = new History(Workload.GRACE_SECONDS);
  private final Map<Integer, TableSettings> tables = new TreeMap<>();

  /** The parts of batches that are logged and not released, which a restart must finish. */
  private final List<Fate> promised = new ArrayList<>();

  private final List<Throwable> violations = new ArrayList<>();
  private SimulatedNode node;
  private int shards;
  private int lastTable;
  private int unanswered;
  private boolean closing;

  /** Whether this process has met faults, whose effects outlast them for a while. */
  private boolean shaken;

  private long digest;

  Simulation(long seed) {
    random = new SplittableRandom(seed);
    files = new SimulatedFileSystem(random.nextLong());
    clock = new ManualClock(1_800_000_000_000L, 1000L << random.nextInt(8));
    workload = new Workload(random.split());
    shards = random.nextInt(1, 4);
    do {
      tables.put(++lastTable, workload.tableSettings());
    } while (random.nextInt(3) == 0);
  }

  /** Returns a digest of all that was read, and when. */
  long run() {
    try {
      for (int process = 0; process < PROCESSES; process++) {
        start();
        for (int steps = random.nextInt(MAX_STEPS); steps > 0; steps--) {
          step();
        }
        end();
      }
      start();
      recover();
      node.await(node.onAll(store -> Futures.each(tables.keySet(), store::compact)));
      checkEverything();
      node.close();
      return digest;
    } finally {
      node.kill(false);
    }
  }

  private void start() {
    while (!tryStart()) {
      node.kill(random.nextBoolean());
    }
    promised.forEach(history::acknowledged);
    promised.clear();
    history.restarted();
    checkEverything();
  }

  private boolean tryStart() {
    shards = random.nextInt(3) == 0 ? random.nextInt(1, 5) : shards;
    node = new SimulatedNode(files, clock, shards, workload.storeSettings());
    heal();
    unanswered = 0;
    closing = false;
    shaken = false;
    if (random.nextInt(6) == 0) {
      breakDisk();
    }
    CompletableFuture<Void> opened = node.open(Map.copyOf(tables));
    if (random.nextInt(5) == 0) {
      turn(random.nextInt(400));
      return false;
    }
    node.runUntil(opened::isDone);
    if (opened.isCompletedExceptionally()) {
      judge(opened.exceptionNow(), lastTable);
      rethrow();
      node.close();
      return false;
    }
    heal();
    return true;
  }

  private void end() {
    if (random.nextInt(4) > 0) {
      node.kill(random.nextInt(4) > 0);
      return;
    }
    closing = true;
    node.close();
    rethrow();
    assertThat(unanswered).as("requests that a shutdown left unanswered").isZero();
  }

  private void step() {
    int table = List.copyOf(tables.keySet()).get(random.nextInt(tables.size()));
    int dice = random.nextInt(200);
    if (dice < 100) {
      IntStream.range(0, random.nextInt(1, 5)).forEach(_ -> write(table));
    } else if (dice < 108) {
      batch(table);
    } else if (dice < 155) {
      read(workload.query(table, dice < 118));
    } else if (dice < 174) {
      track(node.stores.get(random.nextInt(shards)).flush(table), table, _ -> {});
    } else if (dice < 182) {
      track(node.stores.get(random.nextInt(shards)).compact(table), table, _ -> {});
    } else if (dice < 184) {
      truncate(table);
    } else if (dice < 186) {
      changeTables(table);
    } else if (dice < 187) {
      verify(table);
    } else if (dice < 191) {
      breakDisk();
    } else if (dice < 195) {
      heal();
    } else {
      recover();
      clock.advance(random.nextInt(2 * Workload.GRACE_SECONDS) * SECOND_NS);
    }
    turn(random.nextInt(random.nextInt(8) == 0 ? 200 : 12));
  }

  private void turn(int turns) {
    for (int i = 0; i < turns; i++) {
      if (!node.turn()) {
        clock.advance(Math.min(node.nextTimerDelayNs(), SECOND_NS / 4));
        break;
      }
    }
    rethrow();
  }

  private void write(int table) {
    Fate fate = history.sent(workload.change(table, second()));
    track(node.write(fate.change), table, _ -> history.acknowledged(fate));
  }

  private void batch(int table) {
    List<Fate> parts =
        Stream.generate(() -> history.sent(workload.change(table, second()))).limit(3).toList();
    List<Change> changes = parts.stream().map(fate -> fate.change).toList();
    track(
        node.logBatch(random.nextInt(shards), changes),
        table,
        release -> {
          promised.addAll(parts);
          track(
              Futures.all(changes, this::writeUntilDone),
              table,
              _ -> {
                release.run();
                promised.removeAll(parts);
                parts.forEach(history::acknowledged);
              });
        });
  }

  private CompletableFuture<Void> writeUntilDone(Change change) {
    return Futures.repeat(
        () ->
            closing
                ? CompletableFuture.failedFuture(new StorageException("closing"))
                : node.write(change)
                    .handle((_, failure) -> failure != null && tables.containsKey(change.table())));
  }

  private void read(Query query) {
    long begun = history.now();
    for (int shard = 0; shard < shards; shard++) {
      if (query.scan() || shard == node.shardOf(query.first())) {
        track(
            node.read(shard, query),
            query.table(),
            answer -> {
              history.check(answer, begun, shards, second());
              digest = 31 * digest + answer.cells.hashCode() + clock.epochMicros();
            });
      }
    }
  }

  private void truncate(int table) {
    long begun = history.truncating(table);
    track(
        node.onAll(store -> store.truncate(table))
            .whenComplete((_, failure) -> history.truncated(table, begun, failure == null)),
        table,
        _ -> {});
  }

  /** Creates a table, and drops or alters another. */
  private void changeTables(int table) {
    if (random.nextBoolean()) {
      tables.remove(table);
    } else {
      tables.put(table, workload.tableSettings());
    }
    Map<Integer, TableSettings> wanted = new TreeMap<>(tables);
    wanted.put(++lastTable, workload.tableSettings());
    node.await(node.onAll(store -> store.setTables(wanted)));
    tables.putAll(wanted);
  }

  private void verify(int table) {
    track(
        node.stores.get(random.nextInt(shards)).verify(table),
        table,
        faults -> assertThat(shaken ? List.of() : faults).isEmpty());
  }

  private void breakDisk() {
    shaken = true;
    switch (random.nextInt(3)) {
      case 0 -> files.setCapacity(files.usedBytes() + random.nextInt(100_000));
      case 1 -> files.setErrorRate(random.nextDouble(0.1));
      default -> {
        String part = List.of(".log", ".sorted", "manifest").get(random.nextInt(3));
        files.setErrorRate(random.nextDouble(0.6), path -> path.toString().contains(part));
      }
    }
  }

  private void heal() {
    files.setErrorRate(0);
    files.setCapacity(Long.MAX_VALUE);
  }

  /** With a sound disk every request ends, the node falls idle, and nothing fails any more. */
  private void recover() {
    heal();
    node.runUntil(() -> unanswered == 0);
    if (shaken) {
      node.settle();
      shaken = false;
    }
    rethrow();
  }

  private void checkEverything() {
    tables.keySet().forEach(table -> read(Query.all(table)));
    node.runUntil(() -> unanswered == 0);
    rethrow();
  }

  /** A future would swallow what a check throws, so that is kept for {@link #rethrow}. */
  private <T> void track(CompletableFuture<T> request, int table, Consumer<T> onSuccess) {
    unanswered++;
    var _ =
        request
            .thenAccept(onSuccess)
            .whenComplete(
                (_, failure) -> {
                  unanswered--;
                  if (failure != null) {
                    judge(DiskException.unwrap(failure), table);
                  }
                });
  }

  private void judge(Throwable failure, int table) {
    boolean excused = shaken || closing || !tables.containsKey(table);
    if (!(failure instanceof StorageException) || !excused) {
      violations.add(failure);
    }
  }

  private void rethrow() {
    if (!violations.isEmpty()) {
      throw new AssertionError(violations.getFirst().getMessage(), violations.getFirst());
    }
  }

  private long second() {
    return clock.epochMicros() / 1_000_000;
  }
}
