package io.millrace.cli.migrate;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs the passes over the tables, and says how far they are. */
final class Migration {
  private static final int ATTEMPTS = 6;
  private static final int REPORT_SECONDS = 5;

  private interface Work {
    /** {@code failures}: how often it has failed for this range. */
    void run(TokenRange range, int failures);
  }

  private final int parallel;
  private final PrintWriter out;

  Migration(int parallel, PrintWriter out) {
    this.parallel = parallel;
    this.out = out;
  }

  /** Returns whether both sides agree. */
  boolean copyAndCompare(List<TableCopy> copies) throws IOException, InterruptedException {
    for (TableCopy copy : copies) {
      copy.ledger.begin();
      pass("Copying", copy.table, copy::copy);
      out.printf(
          Locale.ROOT,
          "Copied %s. Rows read: %,d. Changes written: %,d.%n",
          copy.table.shape.name(),
          copy.table.rows.sum(),
          copy.changes.sum());
    }
    boolean equal = true;
    for (TableCopy copy : copies) {
      equal &= compare(copy.table, copy::compare);
    }
    copies.forEach(copy -> copy.ledger.end());
    return equal;
  }

  /** Returns whether both sides agree. */
  boolean compare(List<Comparison> tables) throws IOException, InterruptedException {
    boolean equal = true;
    for (Comparison table : tables) {
      equal &= compare(table, table::compare);
    }
    return equal;
  }

  private boolean compare(Comparison table, Work work) throws IOException, InterruptedException {
    pass("Comparing", table, work);
    out.printf(
        Locale.ROOT,
        "Compared %s. Rows: %,d. Differences: %,d.%n",
        table.shape.name(),
        table.rows.sum(),
        table.differences.sum());
    table.examples.forEach(example -> out.println("  " + example));
    return table.differences.sum() == 0;
  }

  private void pass(String verb, Comparison table, Work work)
      throws IOException, InterruptedException {
    table.rows.reset();
    AtomicInteger next = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            for (int i; (i = next.getAndIncrement()) < TokenRange.COUNT; done.incrementAndGet()) {
              persist(work, TokenRange.of(i));
            }
          } finally {
            // After a failure the others only end the range that they have.
            next.set(TokenRange.COUNT);
          }
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(parallel)) {
      CompletableFuture<Void> all =
          CompletableFuture.allOf(
              Stream.generate(() -> CompletableFuture.runAsync(worker, threads))
                  .limit(parallel)
                  .toArray(CompletableFuture[]::new));
      while (!await(all, table)) {
        out.printf(
            Locale.ROOT,
            "%s %s: %d%%. Rows so far: %,d.%n",
            verb,
            table.shape.name(),
            100 * done.get() / TokenRange.COUNT,
            table.rows.sum());
      }
    }
  }

  private static boolean await(CompletableFuture<Void> work, Comparison table)
      throws IOException, InterruptedException {
    try {
      work.get(REPORT_SECONDS, TimeUnit.SECONDS);
      return true;
    } catch (TimeoutException _) {
      return false;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TableFailure failure) {
        throw new IOException(failure.getMessage(), e);
      }
      throw new IOException(
          table.shape.name() + ": " + e.getCause() + ". Run the command again to go on", e);
    }
  }

  /** Outlasts a restart of a node, or a timeout. */
  private static void persist(Work work, TokenRange range) {
    for (int attempt = 1; ; attempt++) {
      try {
        work.run(range, attempt - 1);
        return;
      } catch (CompletionException | DriverException e) {
        Throwable cause = e instanceof CompletionException ? e.getCause() : e;
        if (attempt == ATTEMPTS
            || !(cause instanceof DriverException)
            || cause instanceof QueryValidationException) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1L << attempt));
      }
    }
  }
}
