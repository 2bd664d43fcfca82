package io.millrace.storage.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Capture;
import io.millrace.storage.Diversion;
import io.millrace.storage.Estimate;
import io.millrace.storage.StorageException;
import io.millrace.storage.StoreCounters;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.Watcher;
import io.millrace.storage.cache.BlockCache;
import io.millrace.storage.cache.Cache;
import io.millrace.storage.compaction.Compactor;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.file.FileContext;
import io.millrace.storage.file.SortedFile;
import io.millrace.storage.file.Verifier;
import io.millrace.storage.memory.ChunkPool;
import io.millrace.storage.memtable.Memtables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of one shard's store, wired together, and the order in which they start and stop. */
public final class Engine {
  final Scheduler scheduler;
  final Disk disk;
  final Allocator allocator;
  final StoreSettings settings;
  final Memtables memtables;
  final Cache cache;
  final FileContext files;
  final Compactor compactor;
  final Budget budget;
  final Tables tables;
  final Throttle throttle;
  final CaptureFeed capture;
  final WatchFeed watch;
  final Writer writer;
  final Ledger ledger;
  final Flusher flusher;
  final Lifecycle lifecycle;

  private final ChunkPool pool;
  private final Map<String, Long> loans = new HashMap<>();
  private final Reader reader;
  private final StoreCounters counters;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private State state = State.STARTING;
  private @Nullable Diversion diversion;
  Function<byte[], CompletableFuture<Void>> heir = _ -> completedFuture(null);

  private enum State {
    STARTING,
    OPEN,
    CLOSING
  }

  public Engine(Scheduler scheduler, Disk disk, Allocator allocator, StoreSettings settings) {
    this.scheduler = scheduler;
    this.disk = disk;
    this.allocator = allocator;
    this.settings = settings;
    pool = new ChunkPool(allocator);
    memtables = new Memtables(pool, settings.rows());
    cache = new Cache(pool, 0);
    BlockCache blocks = settings.cache() ? cache.blocks() : null;
    files = new FileContext(scheduler, disk, allocator, blocks, Budget.indexLimit(settings));
    compactor = new Compactor(files, settings.rows());
    budget = new Budget(settings, pool, memtables, cache, files);
    tables = new Tables(memtables, cache.partitions());
    throttle = new Throttle(scheduler);
    CachedReads cached =
        new CachedReads(scheduler, allocator, cache.partitions(), settings.cache(), tables);
    capture = new CaptureFeed(scheduler, this::captureReleased);
    watch = new WatchFeed(scheduler, this::captureReleased);
    Isolation isolation = new Isolation();
    reader = new Reader(scheduler, files, settings, budget, tables, cached, isolation);
    writer =
        new Writer(
            scheduler, disk, allocator, settings, budget, capture, watch, tables, throttle,
            isolation);
    ledger = new Ledger(scheduler, disk, allocator, tables, writer);
    flusher = new Flusher(this);
    lifecycle = new Lifecycle(this);
    counters = new EngineCounters(this);
    scheduler.addBackground(compactor);
    scheduler.addFlusher(() -> state == State.CLOSING ? 0 : budget.poll());
  }

  private void captureReleased() {
    ledger.changed(List.of());
  }

  public void attach(Capture attached) {
    capture.attach(attached);
  }

  public void watch(@Nullable Watcher watcher) {
    watch.attach(watcher);
  }

  public CompletableFuture<Void> checkpointCapture() {
    return capture.checkpoint().thenCompose(_ -> ledger.save());
  }

  public void lendMemory(String borrower, long bytes) {
    loans.put(borrower, bytes);
    budget.lend(loans.values().stream().mapToLong(Long::longValue).sum());
  }

  static StorageException notOpen() {
    return new StorageException("The node is starting or shutting down");
  }

  public void leaveBatchesTo(Function<byte[], CompletableFuture<Void>> taker) {
    heir = taker;
  }

  public void divert(@Nullable Diversion first) {
    diversion = first;
  }

  public @Nullable Diversion diversion() {
    return diversion;
  }

  public Writer writer() {
    return writer;
  }

  public Reader reader() {
    return reader;
  }

  public Lifecycle lifecycle() {
    return lifecycle;
  }

  public StoreCounters counters() {
    return counters;
  }

  /** Starts work on the shard, if the store is open. Any thread may call. */
  public <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> work) {
    return onShard(() -> state == State.OPEN ? work.get() : failedFuture(notOpen()));
  }

  <T> CompletableFuture<T> onShard(Supplier<CompletableFuture<T>> work) {
    return scheduler.call(work);
  }

  /** Recovery is over. */
  void open() {
    state = State.OPEN;
    writer.open();
    reader.open();
    flusher.open();
    lifecycle.open();
  }

  public Estimate estimate(int id) {
    Table table = tables.find(id);
    return table == null ? new Estimate(0, 0, 0, 0) : table.estimate();
  }

  /** The files are held, so that a compaction meanwhile takes none of them away. */
  public CompletableFuture<List<String>> verify(int id) {
    List<SortedFile> held = tables.get(id).sortedFiles();
    held.forEach(SortedFile::retain);
    List<String> faults = new ArrayList<>();
    return Futures.each(
            held,
            file ->
                state == State.OPEN
                    ? Verifier.verify(files, file).thenAccept(faults::addAll)
                    : failedFuture(notOpen()))
        .whenComplete((_, _) -> held.forEach(SortedFile::release))
        .thenApply(_ -> faults);
  }

  /** Any thread may call, and more than once. */
  public CompletableFuture<Void> close() {
    if (closed.isDone()) {
      return closed;
    }
    return onShard(
        () -> {
          if (state != State.CLOSING) {
            state = State.CLOSING;
            return stop().whenComplete((_, _) -> closed.complete(null));
          }
          return closed;
        });
  }

  /** Each step is a task of its own, so that nothing is freed under the one that ended before. */
  private CompletableFuture<Void> stop() {
    return reader
        .close()
        .thenCompose(_ -> lifecycle.settled())
        .thenComposeAsync(_ -> flusher.close(), scheduler)
        .thenComposeAsync(_ -> compactor.close(), scheduler)
        .thenComposeAsync(_ -> capture.checkpoint().exceptionally(_ -> null), scheduler)
        .thenComposeAsync(_ -> watch.log.checkpoint().exceptionally(_ -> null), scheduler)
        .thenComposeAsync(_ -> ledger.close(), scheduler)
        .thenComposeAsync(_ -> writer.close(), scheduler)
        .thenComposeAsync(
            _ -> {
              tables.all().forEach(table -> tables.clear(table).forEach(SortedFile::release));
              return files.close();
            },
            scheduler)
        .thenRunAsync(
            () -> {
              cache.close();
              memtables.close();
              pool.close();
            },
            scheduler);
  }
}
