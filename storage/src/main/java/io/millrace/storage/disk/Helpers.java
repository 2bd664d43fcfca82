package io.millrace.storage.disk;

import io.millrace.stages.Scheduler;
import io.millrace.storage.disk.DiskException.Kind;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that make blocking calls for a shard, and complete their futures on the shard. */
final class Helpers implements AutoCloseable {
  @FunctionalInterface
  interface Call<T> {
    T call() throws IOException;
  }

  @FunctionalInterface
  interface Action {
    void run() throws IOException;
  }

  private final Scheduler scheduler;
  private final ThreadPoolExecutor pool;

  /** The threads start now: later the shard would start them, and they would share its core. */
  Helpers(Scheduler scheduler, String name, int threads) {
    this.scheduler = scheduler;
    this.pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    pool.prestartAllCoreThreads();
  }

  void execute(Runnable task) {
    pool.execute(task);
  }

  <T> CompletableFuture<T> call(String action, Path path, Call<T> call) {
    CompletableFuture<T> future = new CompletableFuture<>();
    pool.execute(
        () -> {
          try {
            T result = call.call();
            scheduler.execute(() -> future.complete(result));
          } catch (IOException | RuntimeException e) {
            DiskException error = new DiskException(kind(e), action, path, Reasons.of(e));
            scheduler.execute(() -> future.completeExceptionally(error));
          }
        });
    return future;
  }

  CompletableFuture<Void> run(String action, Path path, Action work) {
    return call(
            action,
            path,
            () -> {
              work.run();
              return true;
            })
        .thenAccept(_ -> {});
  }

  /** The JDK tells a full disk only by the system's words for it. */
  static Kind kind(Exception e) {
    if (e instanceof Syscalls.Failure failure) {
      return failure.kind();
    }
    if (e instanceof NoSuchFileException) {
      return Kind.NOT_FOUND;
    }
    String reason = Reasons.of(e);
    return reason.contains("No space left") || reason.contains("quota exceeded")
        ? Kind.FULL
        : Kind.OTHER;
  }

  @Override
  public void close() {
    pool.close();
  }
}
