package io.millrace.storage.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which memtable is due, and how far behind the flushes are.
 *
 * <p>A flush is due when the active memtables reach a third of their limit, or when one holds too
 * much log. Writes must wait while the memtables, less the part that running flushes have written,
 * take half of the limit. So under overload writes advance in step with a flush instead of stopping
 * until it ends, and the memory in use stays within the limit.
 */
final class FlushPolicy {
  /** Writes wait while a memtable holds this many times the log that gets it flushed. */
  private static final int LOG_OVERRUN = 3;

  private final Engine engine;
  private final List<Flush> running;
  private final long logLimit;
  private long logBytes;

  /** Creates a policy that looks at, and never changes, the list of running flushes. */
  FlushPolicy(Engine engine, List<Flush> running) {
    this.engine = engine;
    this.running = running;
    this.logLimit = Budget.logLimit(engine.settings);
  }

  /** Call first on each turn. */
  void measureLog() {
    logBytes = logSince(engine.ledger.logStart());
  }

  long logBytes() {
    return logBytes;
  }

  /** It may be being flushed already, and then the next flush waits: smaller ones gain little. */
  @Nullable Table largestIfDue() {
    long activeBytes = engine.memtables.bytes();
    for (int i = 0; i < running.size(); i++) {
      activeBytes -= running.get(i).bytes();
    }
    return activeBytes < engine.budget.memtableLimit() / 3
        ? null
        : greatest(active -> active.memtable.bytes());
  }

  /** So a table that is rarely written does not hold the log for ever. */
  @Nullable Table oldestIfDue() {
    Table oldest = logBytes < logLimit ? null : greatest(active -> -active.since);
    return oldest != null && logSince(requireNonNull(oldest.active).since) >= logLimit
        ? oldest
        : null;
  }

  /** Batches, and writes to tables that are gone, fill the log with no flush to release it. */
  boolean isSaveDue() {
    return logBytes >= logLimit
        && running.isEmpty()
        && engine.ledger.isIdle()
        && logBytes - logSince(engine.ledger.logNeededFrom()) >= logLimit / 2;
  }

  /**
   * About two thirds when a flush starts, and 1 or more when there is no room for writes.
   *
   * @param failing whether flushes fail, so that there is none to keep in step with
   */
  double backlog(boolean failing) {
    long bytes = engine.memtables.bytes();
    long owedBytes = failing ? 0 : bytes;
    for (int i = 0; i < running.size(); i++) {
      owedBytes -= running.get(i).doneBytes();
    }
    double ofMemory = (double) Math.max(bytes, 2 * owedBytes) / engine.budget.memtableLimit();
    long heldLimit = LOG_OVERRUN * logLimit;
    return logBytes < heldLimit / 2
        ? ofMemory
        : Math.max(ofMemory, (double) logSince(engine.tables.logNeededFrom()) / heldLimit);
  }

  private @Nullable Table greatest(ToLongFunction<Unflushed> measure) {
    Table best = null;
    long bestMeasure = Long.MIN_VALUE;
    List<Table> tables = engine.tables.all();
    for (int i = 0; i < tables.size(); i++) {
      Unflushed active = tables.get(i).active;
      if (active != null && measure.applyAsLong(active) > bestMeasure) {
        best = tables.get(i);
        bestMeasure = measure.applyAsLong(active);
      }
    }
    return best;
  }

  private long logSince(long position) {
    return engine.writer.log().bytesSince(position);
  }
}
