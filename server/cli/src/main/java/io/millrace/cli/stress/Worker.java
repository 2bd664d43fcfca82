package io.millrace.cli.stress;

import io.millrace.protocol.CqlException;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One thread's loop over its own connections. It allocates nothing for a request. */
final class Worker implements Callable<Worker.Outcome> {
  private static final long MILLISECOND_NS = 1_000_000;

  /** The longest sleep, and so how late a deadline or a stop can be noticed. */
  private static final long MAX_SLEEP_MS = 10;

  /**
   * When to send and when to stop.
   *
   * @param rate requests a second, or 0 to send whenever there is room
   */
  record Pace(long requests, long durationNs, double rate, int depth, long timeoutNs) {
    Pace share(int worker, int workers) {
      long own = requests / workers + (worker < requests % workers ? 1 : 0);
      return new Pace(own, durationNs, rate / workers, depth, timeoutNs);
    }
  }

  /**
   * How the loop ended.
   *
   * @param unsent requests that fell due, but found no room before the end
   */
  record Outcome(long endNs, long unsent) {}

  private final List<Connection> connections;
  private final Chooser chooser;
  private final Pace pace;
  private final Faults faults;
  private final AtomicBoolean broken;
  private final long startNs;
  private final Consumer<SelectionKey> onReady = this::receive;
  private Pipeline[] pipelines = {};
  private int turn;
  private long sent;
  private boolean inTime = true;

  /** Sets {@code broken} when a connection fails, and stops sending once any worker has set it. */
  Worker(
      List<Connection> connections,
      Chooser chooser,
      Pace pace,
      Faults faults,
      AtomicBoolean broken,
      long startNs) {
    this.connections = connections;
    this.chooser = chooser;
    this.pace = pace;
    this.faults = faults;
    this.broken = broken;
    this.startNs = startNs;
  }

  @Override
  public Outcome call() throws IOException {
    try (Selector selector = Selector.open()) {
      pipelines = new Pipeline[connections.size()];
      for (int i = 0; i < pipelines.length; i++) {
        pipelines[i] = new Pipeline(connections.get(i), pace.depth(), selector);
      }
      while (step(selector)) {}
    }
    long due = Math.min(pace.requests(), (long) (pace.rate() * (double) pace.durationNs() / 1e9));
    return new Outcome(System.nanoTime(), broken.get() ? 0 : Math.max(0, due - sent));
  }

  private boolean step(Selector selector) throws IOException {
    long nowNs = System.nanoTime();
    boolean room = inTime && !broken.get() && sendDue(nowNs);
    inTime = nowNs - startNs < pace.durationNs();
    boolean waiting = false;
    for (Pipeline pipeline : pipelines) {
      flush(pipeline, nowNs);
      waiting |= pipeline.inFlight() > 0;
    }
    boolean sending = inTime && !broken.get() && hasNext();
    if (!waiting && !sending) {
      return false;
    }
    // A selector sleeps in whole milliseconds and wakes late, so the last two are spent polling.
    long sleepMs =
        sending && room && pace.rate() > 0
            ? Math.min(MAX_SLEEP_MS, (dueNs() - nowNs) / MILLISECOND_NS - 1)
            : MAX_SLEEP_MS;
    if (sleepMs > 0) {
      selector.select(onReady, sleepMs);
    } else {
      selector.selectNow(onReady);
    }
    return true;
  }

  /** Returns false if it stopped for lack of room. */
  private boolean sendDue(long nowNs) {
    boolean paced = pace.rate() > 0;
    for (int full = 0; full < pipelines.length; ) {
      long dueNs = paced ? dueNs() : nowNs;
      if (!hasNext() || dueNs - nowNs > 0 || dueNs - startNs >= pace.durationNs()) {
        return true;
      }
      Pipeline pipeline = pipelines[turn];
      boolean room = pipeline.hasRoom();
      if (room) {
        pipeline.send(chooser, dueNs, nowNs);
        sent++;
      }
      full = room ? 0 : full + 1;
      turn = turn + 1 == pipelines.length ? 0 : turn + 1;
    }
    return false;
  }

  private boolean hasNext() {
    return sent < pace.requests() && chooser.hasNext();
  }

  private long dueNs() {
    return startNs + (long) ((double) sent * 1e9 / pace.rate());
  }

  private void flush(Pipeline pipeline, long nowNs) {
    try {
      if (pipeline.silenceNs(nowNs) > pace.timeoutNs()) {
        throw new IOException("no answer within " + pace.timeoutNs() / MILLISECOND_NS + " ms");
      }
      pipeline.flush();
    } catch (IOException e) {
      abandon(pipeline, e);
    }
  }

  private void receive(SelectionKey key) {
    Pipeline pipeline = (Pipeline) key.attachment();
    try {
      pipeline.receive(inTime);
    } catch (IOException | CqlException e) {
      abandon(pipeline, e);
    }
  }

  private void abandon(Pipeline pipeline, Exception cause) {
    broken.set(true);
    faults.add(
        Faults.Kind.UNANSWERED,
        Math.max(1, pipeline.abandon()),
        pipeline.connection + ": " + cause.getMessage());
  }
}
