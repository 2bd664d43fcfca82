package io.millrace.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Decides what one shard does next: its stages in order, then timers, then a slice of background
 * work. It knows no sockets and owns no thread, so a {@link Loop} or a test can turn it.
 *
 * <p>Only the turning thread may call, except where a method says otherwise.
 */
public final class Scheduler implements Executor {
  /** Stages are drained again and again for this long; then replies leave and sockets are read. */
  private static final long IO_INTERVAL_NS = 40_000;

  /** Long enough to pay for a task's cold start, short enough to hide in a request's latency. */
  private static final long BACKGROUND_STEP_NS = 100_000;

  /** About as long as a disk read takes. */
  private static final long BUSY_NS = 200_000;

  private final Clock clock;
  private final Limits limits;
  private final List<Stage<?>> stages = new ArrayList<>();
  private final List<Account> accounts = new ArrayList<>();
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Pulse pulse = new Pulse();
  private Poller[] pollers = {};
  private Poller[] flushers = {};
  private volatile Runnable waker = () -> {};
  private long nowNs;
  private long epochMicros;
  private long timerCount;
  private boolean wishesToYield;
  private int awaitedThreads;
  private long busyUntilNs;

  public Scheduler(Clock clock, Limits limits) {
    this.clock = clock;
    this.limits = limits;
    this.nowNs = clock.nanoTime();
    this.busyUntilNs = nowNs;
    this.epochMicros = clock.epochMicros();
  }

  /** Adds a stage that runs before those that exist: a pipeline is built from back to front. */
  public <T> Stage<T> addStage(String name, int capacity, Stage.Handler<T> handler) {
    Stage<T> stage = new Stage<>(name, capacity, handler, this);
    stages.addFirst(stage);
    addPoller(stage);
    return stage;
  }

  /** Adds work that runs before the stages and pollers that exist. */
  public void addPoller(Poller poller) {
    pollers = prepend(pollers, poller);
  }

  /** Adds work that runs once after the pollers, to send in one piece what they have produced. */
  public void addFlusher(Poller flusher) {
    flushers = prepend(flushers, flusher);
  }

  public void addBackground(BackgroundTask task) {
    accounts.add(new Account(task));
  }

  /** Runs the action once, on the first turn after the delay. Not for use per request. */
  public void schedule(long delayNs, Runnable action) {
    timers.add(new Timer(tick() + delayNs, timerCount++, action));
  }

  /** Runs the task on this shard. Any thread may call. Not for use per request. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    wake();
  }

  /** As {@link #execute}, for work that ends later. What it throws fails the result. */
  public <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> work) {
    return CompletableFuture.completedFuture(work).thenComposeAsync(Supplier::get, this);
  }

  /** Makes a sleeping shard turn, after work was published to it. Any thread may call. */
  public void wake() {
    waker.run();
  }

  /**
   * Asks the loop to offer its core to other threads after this turn. Linux finishes a synchronous
   * write on a kernel thread of the same core, which otherwise waits out a busy loop's time slice.
   */
  public void wishToYield() {
    wishesToYield = true;
  }

  /** Says that a request waits for something which background work would compete for. */
  public void countAsBusy() {
    busyUntilNs = nowNs + BUSY_NS;
  }

  /**
   * Gives an executor for one task: the outcome of work on another thread. Until it runs, an idle
   * loop sleeps rather than polls, since that thread may need this very core.
   */
  public Executor awaitThread() {
    awaitedThreads++;
    return task ->
        execute(
            () -> {
              awaitedThreads--;
              task.run();
            });
  }

  /** Passes on tasks that this shard will wait for, as with {@link #awaitThread}. */
  public Executor awaiting(Executor threads) {
    return task -> {
      Executor outcome = awaitThread();
      threads.execute(
          () -> {
            try {
              task.run();
            } finally {
              outcome.execute(() -> {});
            }
          });
    };
  }

  boolean awaitsThreads() {
    return awaitedThreads > 0;
  }

  boolean takeWishToYield() {
    boolean wished = wishesToYield;
    wishesToYield = false;
    return wished;
  }

  /** Reads the clock after a sleep. What arrived meanwhile was queued under the old time. */
  long wokeFrom(long asleepNs) {
    tick();
    for (int i = 0; i < stages.size(); i++) {
      stages.get(i).redate(asleepNs, nowNs);
    }
    return nowNs;
  }

  void setWaker(Runnable waker) {
    this.waker = waker;
  }

  /** Does one bounded round of everything, and returns 0 if there was nothing to do. */
  public int turn() {
    long startNs = tick();
    epochMicros = clock.epochMicros();
    int work = runTasks() + runTimers();
    int pass;
    do {
      pass = pollAll(pollers);
      work += pass;
    } while (pass > 0 && tick() - startNs < IO_INTERVAL_NS);
    work += pollAll(flushers);
    return work + runBackground(work > 0 || nowNs - busyUntilNs < 0);
  }

  /** How long the shard may sleep before a timer is due; {@code Long.MAX_VALUE} with no timer. */
  public long nextTimerDelayNs() {
    Timer next = timers.peek();
    return next == null ? Long.MAX_VALUE : Math.max(0, next.dueNs - tick());
  }

  /** The time of the last {@link #tick}: free to read, and at most a few items old. */
  public long nowNs() {
    return nowNs;
  }

  /** Reads the clock. */
  public long tick() {
    nowNs = clock.nanoTime();
    return nowNs;
  }

  /** The wall time at the start of this turn. */
  public long epochMicros() {
    return epochMicros;
  }

  public long epochMillis() {
    return epochMicros / 1000;
  }

  public Clock clock() {
    return clock;
  }

  /** That of the loop which turns this. Any thread may call. */
  public Pulse pulse() {
    return pulse;
  }

  public Limits limits() {
    return limits;
  }

  public List<Stage<?>> stages() {
    return List.copyOf(stages);
  }

  private static int pollAll(Poller[] all) {
    int work = 0;
    for (Poller poller : all) {
      work += poller.poll();
    }
    return work;
  }

  private int runTasks() {
    int count = 0;
    for (Runnable task; count < limits.maxBatch() && (task = tasks.poll()) != null; count++) {
      task.run();
    }
    return count;
  }

  private int runTimers() {
    int count = 0;
    long existing = timerCount;
    for (Timer next = timers.peek();
        next != null && next.dueNs - nowNs <= 0 && next.order < existing;
        next = timers.peek()) {
      timers.remove().action.run();
      count++;
    }
    return count;
  }

  /**
   * A task earns time in proportion to its shares while anything else runs, and spends it in steps.
   * An otherwise idle core goes to the task that has earned most, free of charge to requests.
   */
  private int runBackground(boolean busy) {
    Account richest = null;
    int runnable = 0;
    for (int i = 0; i < accounts.size(); i++) {
      Account account = accounts.get(i);
      if (account.accrue(nowNs, limits.quotaNs())) {
        runnable++;
        richest = richest == null || account.creditNs > richest.creditNs ? account : richest;
      }
    }
    if (richest == null || (busy && richest.creditNs < BACKGROUND_STEP_NS)) {
      return runnable;
    }
    long startNs = tick();
    long sliceNs = Math.min(Math.max(richest.creditNs, BACKGROUND_STEP_NS), limits.quotaNs());
    richest.task.step(startNs + (busy ? sliceNs : Math.min(sliceNs, BACKGROUND_STEP_NS)));
    richest.charge(tick() - startNs, nowNs, limits.quotaNs());
    return runnable;
  }

  private static Poller[] prepend(Poller[] all, Poller first) {
    Poller[] longer = new Poller[all.length + 1];
    longer[0] = first;
    System.arraycopy(all, 0, longer, 1, all.length);
    return longer;
  }

  private static final class Account {
    final BackgroundTask task;
    long creditNs;
    private long updatedNs;
    private boolean wasRunnable;

    Account(BackgroundTask task) {
      this.task = task;
    }

    /** Returns whether the task can run. Credit is capped, so it never pays for a long stall. */
    boolean accrue(long nowNs, long capNs) {
      int shares = task.shares();
      if (wasRunnable) {
        long earnedNs = (nowNs - updatedNs) * shares / BackgroundTask.FOREGROUND_SHARES;
        creditNs = Math.min(creditNs + earnedNs, Math.max(capNs, BACKGROUND_STEP_NS));
      }
      updatedNs = nowNs;
      wasRunnable = shares > 0;
      return wasRunnable;
    }

    void charge(long usedNs, long nowNs, long capNs) {
      creditNs = Math.max(creditNs - usedNs, -capNs);
      updatedNs = nowNs;
    }
  }

  private record Timer(long dueNs, long order, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return dueNs != other.dueNs
          ? Long.signum(dueNs - other.dueNs)
          : Long.compare(order, other.order);
    }
  }
}
