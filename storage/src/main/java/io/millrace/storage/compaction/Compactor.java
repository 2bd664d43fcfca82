package io.millrace.storage.compaction;

import io.millrace.stages.BackgroundTask;
import io.millrace.stages.Scheduler;
import io.millrace.storage.RowLimits;
import io.millrace.storage.StorageException;
import io.millrace.storage.TableSummary;
import io.millrace.storage.TokenSteps;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.file.FileChange;
import io.millrace.storage.file.FileContext;
import io.millrace.storage.file.Run;
import io.millrace.storage.file.SortedFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and runs the compactions of one shard. Its share of the core rises with its debt: the
 * number of runs that the merges which are due would remove from the worst table.
 *
 * <p>Only the shard's thread may call, but any may read the counters.
 */
public final class Compactor implements BackgroundTask {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

  /** How often all tables are looked at: for what has expired, has gone quiet, or failed. */
  private static final long REVIEW_NS = TimeUnit.SECONDS.toNanos(10);

  private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(60);
  private static final int BASE_SHARES = 50;
  private static final int SHARES_PER_RUN = 30;

  /** Writes start to slow at this debt, and are slowest at twice as much. */
  private static final int TOLERATED_DEBT = 24;

  private static final int MAX_JOBS = 4;

  /** A merge overtakes one that is this many times larger, so that none queues behind a giant. */
  private static final int FAR_SMALLER = 3;

  private final FileContext context;
  private final RowLimits rows;
  private final Scheduler scheduler;
  private final Map<Compactable, TableState> tables = new LinkedHashMap<>();
  private final SequencedSet<TableState> unexamined = new LinkedHashSet<>();

  /** The tables that have a merge to do, and no room for it yet. */
  private final SequencedSet<TableState> deferred = new LinkedHashSet<>();

  /** Removed tables whose work has not ended yet. */
  private final List<TableState> stopping = new ArrayList<>();

  /** The smallest last. */
  private final List<Compaction> jobs = new ArrayList<>();

  private boolean reviewScheduled;
  private int debt;
  private final AtomicLong bytesWritten = new AtomicLong();
  private final AtomicLong completed = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();

  public Compactor(FileContext context, RowLimits rows) {
    this.rows = rows;
    this.context = context;
    this.scheduler = context.scheduler();
  }

  public void add(Compactable table) {
    unexamined.add(tables.computeIfAbsent(table, _ -> new TableState(table, scheduler.nowNs())));
    scheduleReview();
  }

  /** Says that a table has been flushed, or has new settings. */
  public void changed(Compactable table) {
    TableState state = tables.get(table);
    if (state != null) {
      state.writtenUntilNs = scheduler.nowNs() + QUIET_NS;
      unexamined.add(state);
    }
  }

  /** Stops work on a table. Once the future completes, the table is not called again. */
  public CompletableFuture<Void> remove(Compactable table) {
    TableState state = tables.remove(table);
    if (state != null) {
      unexamined.remove(state);
      deferred.remove(state);
      setDebt(state, 0);
      if (state.working > 0) {
        stopping.add(state);
      }
      state.majors.forEach(major -> major.completeExceptionally(stopped()));
      endCleanup(state, stopped());
      jobs.stream().filter(job -> job.table.equals(table)).toList().forEach(Compaction::cancel);
    }
    return whenStopped(other -> other.table.equals(table));
  }

  /** Merges all of a table's files into one run, after the merges that are under way. */
  public CompletableFuture<Void> compact(Compactable table) {
    TableState state = tables.get(table);
    if (state == null) {
      return CompletableFuture.failedFuture(stopped());
    }
    CompletableFuture<Void> done = new CompletableFuture<>();
    state.majors.add(done);
    unexamined.add(state);
    return done;
  }

  /** Rewrites a table's files without the tokens for which {@code kept} is 0. */
  public CompletableFuture<Void> clean(Compactable table, TokenSteps kept) {
    TableState state = tables.get(table);
    if (state == null) {
      return CompletableFuture.failedFuture(stopped());
    }
    endCleanup(state, new StorageException("Another cleanup has begun"));
    Cleanup cleanup =
        new Cleanup(kept, jobs.stream().filter(job -> job.table.equals(table)).toList());
    state.cleanup = cleanup;
    unexamined.add(state);
    return cleanup.done;
  }

  private static void endCleanup(TableState state, @Nullable Throwable failure) {
    Cleanup cleanup = state.cleanup;
    state.cleanup = null;
    if (cleanup != null) {
      settle(cleanup.done, failure);
    }
  }

  private void advanceCleanup(TableState state, Cleanup cleanup, long nowSeconds) {
    if (cleanup.isFinished(state.table.files())) {
      endCleanup(state, null);
      return;
    }
    List<Run> runs = cleanup.next(state.table.files(), file -> isBusy(state, file));
    if (!runs.isEmpty() && !state.resting && admit(state, runs)) {
      var _ = start(state, runs, nowSeconds);
      cleanup.rewritingIn(jobs.getLast());
    }
  }

  public CompletableFuture<Void> close() {
    for (Compactable table : List.copyOf(tables.keySet())) {
      var _ = remove(table);
    }
    return whenStopped(_ -> true);
  }

  /** From 0, while compaction keeps up, to 1, when writes should be slowed the most. */
  public double backlog() {
    return Math.clamp((double) (debt - TOLERATED_DEBT) / TOLERATED_DEBT, 0, 1);
  }

  public int debt(Compactable table) {
    TableState state = tables.get(table);
    return state == null ? 0 : state.debt;
  }

  public List<TableSummary.Merging> progress(Compactable table) {
    return jobs.stream().filter(job -> job.table.equals(table)).map(Compaction::progress).toList();
  }

  public long bytesWritten() {
    return bytesWritten.get();
  }

  public long completed() {
    return completed.get();
  }

  public long failures() {
    return failures.get();
  }

  @Override
  public int shares() {
    return unexamined.isEmpty() && runnableJob() == null
        ? 0
        : BASE_SHARES + SHARES_PER_RUN * Math.min(debt, 2 * TOLERATED_DEBT);
  }

  @Override
  public void step(long deadlineNs) {
    while (!unexamined.isEmpty()) {
      examine(unexamined.removeFirst());
      if (scheduler.tick() >= deadlineNs) {
        return;
      }
    }
    Compaction job = runnableJob();
    if (job != null) {
      job.step(deadlineNs);
      bytesWritten.addAndGet(job.takeBytesWritten());
    }
  }

  private @Nullable Compaction runnableJob() {
    for (int i = jobs.size() - 1; i >= 0; i--) {
      if (jobs.get(i).isRunnable()) {
        return jobs.get(i);
      }
    }
    return null;
  }

  private void examine(TableState state) {
    deferred.remove(state);
    long nowSeconds = scheduler.epochMillis() / 1000;
    if (state.cleanup != null) {
      advanceCleanup(state, state.cleanup, nowSeconds);
    }
    Planner planner = new Planner(state.table, file -> isBusy(state, file), nowSeconds);
    setDebt(state, planner.debt());
    if (!state.majors.isEmpty()) {
      startMajor(state, nowSeconds);
      return;
    }
    if (state.resting) {
      return;
    }
    List<SortedFile> expired = planner.expired();
    if (!expired.isEmpty()) {
      drop(state, expired);
      return;
    }
    List<Run> runs = planner.next(state.writtenUntilNs - scheduler.nowNs() > 0);
    if (!runs.isEmpty() && admit(state, runs)) {
      var _ = start(state, runs, nowSeconds);
    }
  }

  private boolean isBusy(TableState state, SortedFile file) {
    return state.dropping.contains(file) || jobs.stream().anyMatch(job -> job.uses(file));
  }

  private boolean admit(TableState state, List<Run> runs) {
    boolean room =
        jobs.isEmpty()
            || (jobs.size() < MAX_JOBS
                && Planner.bytes(runs) * FAR_SMALLER < jobs.getLast().inputBytes);
    if (!room) {
      deferred.add(state);
    }
    return room;
  }

  private void startMajor(TableState state, long nowSeconds) {
    List<Run> runs = state.table.files().runs();
    if (state.working == 0 && (runs.isEmpty() || admit(state, runs))) {
      List<CompletableFuture<Void>> waiting = List.copyOf(state.majors);
      state.majors.clear();
      CompletableFuture<Void> done =
          runs.isEmpty() ? CompletableFuture.completedFuture(null) : start(state, runs, nowSeconds);
      var _ = done.whenComplete((_, failure) -> waiting.forEach(major -> settle(major, failure)));
    }
  }

  private CompletableFuture<Void> start(TableState state, List<Run> runs, long nowSeconds) {
    Compaction job = new Compaction(context, rows, state.table, runs, nowSeconds);
    if (state.cleanup != null) {
      job.keepOnly(state.cleanup.kept);
    }
    jobs.add(job);
    return track(
        state,
        job.done(),
        () -> {
          jobs.remove(job);
          bytesWritten.addAndGet(job.takeBytesWritten());
        });
  }

  private void drop(TableState state, List<SortedFile> expired) {
    state.dropping.addAll(expired);
    FileChange change = new FileChange(List.of(), expired, Map.of());
    var _ = track(state, state.table.commit(change), () -> expired.forEach(state.dropping::remove));
  }

  /** Returns a future that ends as the work did, once it has been accounted for. */
  private CompletableFuture<Void> track(
      TableState state, CompletableFuture<Void> work, Runnable forget) {
    state.working++;
    return work.whenComplete(
        (_, failure) -> {
          forget.run();
          state.working--;
          count(state, failure);
          // Other tables go first, so that a busy one cannot keep them waiting.
          unexamined.addAll(deferred);
          if (state.equals(tables.get(state.table))) {
            unexamined.addLast(state);
          } else if (state.working == 0) {
            stopping.remove(state);
            state.stopped.complete(null);
          }
        });
  }

  private void count(TableState state, @Nullable Throwable failure) {
    if (failure == null) {
      completed.incrementAndGet();
    } else if (!(DiskException.unwrap(failure) instanceof CancellationException)) {
      failures.incrementAndGet();
      state.resting = true;
      endCleanup(state, failure);
      LOG.warn(
          "A compaction failed, and nothing was lost: {}",
          DiskException.unwrap(failure).toString());
    }
  }

  private CompletableFuture<Void> whenStopped(Predicate<TableState> which) {
    return Futures.all(stopping.stream().filter(which).toList(), state -> state.stopped);
  }

  private void setDebt(TableState state, int newDebt) {
    boolean wasWorst = state.debt == debt && newDebt < debt;
    state.debt = newDebt;
    debt =
        wasWorst
            ? tables.values().stream().mapToInt(other -> other.debt).max().orElse(0)
            : Math.max(debt, newDebt);
  }

  private void scheduleReview() {
    if (!reviewScheduled && !tables.isEmpty()) {
      reviewScheduled = true;
      scheduler.schedule(REVIEW_NS, this::review);
    }
  }

  private void review() {
    reviewScheduled = false;
    for (TableState state : tables.values()) {
      state.resting = false;
      if (state.table.files().runCount() > 0) {
        unexamined.add(state);
      }
    }
    scheduleReview();
  }

  private static void settle(CompletableFuture<Void> major, @Nullable Throwable failure) {
    if (failure == null) {
      major.complete(null);
    } else {
      Throwable cause = DiskException.unwrap(failure);
      major.completeExceptionally(cause instanceof CancellationException ? stopped() : cause);
    }
  }

  private static StorageException stopped() {
    return new StorageException(
        "The compaction stopped: its table was truncated, dropped or closed");
  }
}
