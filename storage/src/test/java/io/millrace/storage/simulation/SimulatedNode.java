package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Limits;
import io.millrace.stages.ManualClock;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Sharding;
import io.millrace.storage.Store;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.TableSettings;
import io.millrace.storage.Write;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.disk.SimulatedFileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** One process's stores on a simulated file system, turned by hand. */
final class SimulatedNode {
  static final Path ROOT = Path.of("/data");

  /** No wait in a store is longer, unless it is stuck. */
  private static final long PATIENCE_NS = 60_000_000_000L;

  private static final long SETTLE_NS = 11_000_000_000L;

  final List<Store> stores = new ArrayList<>();
  final List<Disk> disks = new ArrayList<>();
  final List<Scheduler> schedulers = new ArrayList<>();
  final TrackingAllocator allocator = new TrackingAllocator();

  private final SimulatedFileSystem files;
  private final ManualClock clock;

  /** Requests that wait for room in a store. Each says whether it has got in. */
  private final List<BooleanSupplier> waiting = new ArrayList<>();

  SimulatedNode(SimulatedFileSystem files, ManualClock clock, int shards, StoreSettings settings) {
    this.files = files;
    this.clock = clock;
    for (int shard = 0; shard < shards; shard++) {
      Scheduler scheduler = new Scheduler(clock, Limits.DEFAULT);
      Disk disk = files.attach(scheduler);
      schedulers.add(scheduler);
      disks.add(disk);
      stores.add(new Store(scheduler, disk, allocator, settings));
    }
  }

  CompletableFuture<Void> open(Map<Integer, TableSettings> tables) {
    return Store.open(ROOT, stores, tables, Integer.MAX_VALUE);
  }

  CompletableFuture<Void> onAll(Function<Store, CompletableFuture<?>> work) {
    return Futures.all(stores, work);
  }

  int shardOf(Key key) {
    return Sharding.shardOf(key.token(), stores.size());
  }

  CompletableFuture<Void> write(Change change) {
    Store store = stores.get(shardOf(change.key()));
    return submit(store, change::appendTo, store::write);
  }

  /** Logs a batch on a shard, and gives the way to release it. */
  CompletableFuture<Runnable> logBatch(int shard, List<Change> changes) {
    Store store = stores.get(shard);
    long[] handle = new long[1];
    Consumer<NativeBuffer> encode =
        out -> {
          for (Change change : changes) {
            int start = out.length();
            out.putInt(0);
            change.appendTo(out);
            Memory.putInt(out.address() + start, out.length() - start - Integer.BYTES);
          }
        };
    return submit(store, encode, write -> handle[0] = store.logBatch(write))
        .thenApply(_ -> () -> store.releaseBatch(handle[0]));
  }

  private CompletableFuture<Void> submit(
      Store store, Consumer<NativeBuffer> encode, Consumer<Write> send) {
    BufferedWrite write = new BufferedWrite(allocator, encode);
    when(() -> store.canWrite(write.length()), () -> send.accept(write));
    return write.done;
  }

  CompletableFuture<Answer> read(int shard, Query query) {
    Answer answer = new Answer(allocator, query, shard, clock.epochMicros() / 1_000_000);
    when(stores.get(shard)::canRead, () -> stores.get(shard).read(answer.read));
    return answer.done;
  }

  private void when(BooleanSupplier room, Runnable send) {
    waiting.add(
        () -> {
          boolean admitted = room.getAsBoolean();
          if (admitted) {
            send.run();
          }
          return admitted;
        });
  }

  /** Turns every shard once, and returns whether anything happened. */
  boolean turn() {
    int work = waiting.removeIf(BooleanSupplier::getAsBoolean) ? 1 : 0;
    for (Scheduler scheduler : schedulers) {
      work += scheduler.turn();
    }
    return work > 0;
  }

  long nextTimerDelayNs() {
    return schedulers.stream().mapToLong(Scheduler::nextTimerDelayNs).min().orElseThrow();
  }

  /** Turns until the condition holds, sleeping from timer to timer as a loop does. */
  void runUntil(BooleanSupplier condition) {
    long startNs = clock.nanoTime();
    while (!condition.getAsBoolean()) {
      if (!turn() && !condition.getAsBoolean() && !turn() && !condition.getAsBoolean()) {
        assertThat(nextTimerDelayNs()).as("the next timer of an idle node").isLessThan(PATIENCE_NS);
        clock.advance(nextTimerDelayNs());
      }
      if (clock.nanoTime() - startNs > PATIENCE_NS) {
        throw new AssertionError("the node is busy and gets nowhere");
      }
    }
  }

  /** Runs until every retry has had its turn, and there is nothing to do. */
  void settle() {
    long startNs = clock.nanoTime();
    runUntil(() -> clock.nanoTime() - startNs > SETTLE_NS && !turn());
  }

  /** A failure is thrown as it is. */
  <T> T await(CompletableFuture<T> future) {
    runUntil(future::isDone);
    if (future.isCompletedExceptionally() && future.exceptionNow() instanceof RuntimeException e) {
      throw e;
    }
    return future.join();
  }

  /** Shuts down in order, and checks that nothing is left behind. */
  void close() {
    await(onAll(Store::close));
    runUntil(() -> waiting.isEmpty() && !turn());
    assertThat(allocator.usedBytes()).as("leaked native bytes").isZero();
    assertThat(files.openFiles()).as("leaked files").isZero();
    files.killProcess();
  }

  /** Ends the process, and with it the power if asked. */
  void kill(boolean powerCut) {
    if (powerCut) {
      files.crash();
    } else {
      files.killProcess();
    }
    allocator.freeAll();
  }
}
