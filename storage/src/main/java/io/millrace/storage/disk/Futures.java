package io.millrace.storage.disk;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Try-finally for a disk's futures. */
public final class Futures {
  private Futures() {}

  /** Runs the clean-up when the work has ended either way, and then ends as the work did. */
  public static <T> CompletableFuture<T> andFinally(
      CompletableFuture<T> work, Supplier<CompletableFuture<?>> cleanUp) {
    return ended(work).thenCompose(_ -> ended(cleanUp.get())).thenCompose(_ -> work);
  }

  /** Completes when the work has succeeded or failed. */
  public static CompletableFuture<Void> ended(CompletableFuture<?> work) {
    return work.handle((_, _) -> null);
  }

  /** Opens a file for some work, and closes it afterwards. */
  public static <T> CompletableFuture<T> withFile(
      Disk disk, Path path, Disk.Mode mode, Function<DiskFile, CompletableFuture<T>> work) {
    CompletableFuture<DiskFile> opened = disk.open(path, mode);
    return opened.thenCompose(file -> andFinally(opened.thenCompose(work), file::close));
  }

  /** Lends a buffer of zeros to some work, and frees it afterwards. */
  public static <T> CompletableFuture<T> withBuffer(
      Allocator allocator, int bytes, Function<BlockBuffer, CompletableFuture<T>> work) {
    BlockBuffer buffer = new BlockBuffer(allocator, bytes);
    Memory.fill(buffer.address(), buffer.capacity(), 0);
    return CompletableFuture.completedFuture(buffer)
        .thenCompose(work)
        .whenComplete((_, _) -> buffer.close());
  }

  /** Starts work on every item at once, and ends when all of it has, failing if any part did. */
  public static <T> CompletableFuture<Void> all(
      Collection<T> items, Function<T, CompletableFuture<?>> work) {
    return CompletableFuture.allOf(
        List.copyOf(items).stream().map(work).toArray(CompletableFuture<?>[]::new));
  }

  /** As {@link #all}, and gives the results in the order of the items. */
  public static <T, R> CompletableFuture<List<R>> results(
      List<T> items, Function<T, CompletableFuture<R>> work) {
    List<CompletableFuture<R>> started = items.stream().map(work).toList();
    return all(started, each -> each)
        .thenApply(_ -> started.stream().map(CompletableFuture::resultNow).toList());
  }

  /** Works on one item after another, and stops at a failure. */
  public static <T> CompletableFuture<Void> each(
      Collection<T> items, Function<T, CompletableFuture<?>> work) {
    CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
    for (T item : items) {
      done = done.thenCompose(_ -> work.apply(item).thenRun(() -> {}));
    }
    return done;
  }

  /** Repeats a step until it gives false. Unlike recursion, this builds no chain of futures. */
  public static CompletableFuture<Void> repeat(Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    repeat(step, done);
    return done;
  }

  private static void repeat(
      Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> done) {
    var _ =
        CompletableFuture.completedFuture(step)
            .thenCompose(Supplier::get)
            .whenComplete(
                (again, failure) -> {
                  if (failure != null) {
                    done.completeExceptionally(failure);
                  } else if (again) {
                    repeat(step, done);
                  } else {
                    done.complete(null);
                  }
                });
  }
}
