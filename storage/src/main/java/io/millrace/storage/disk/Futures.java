package io.millrace.storage.disk;

import io.millrace.stages.Allocator;
import java.nio.file.Path;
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

  /** Lends a buffer to some work, and frees it afterwards. */
  public static <T> CompletableFuture<T> withBuffer(
      Allocator allocator, int bytes, Function<BlockBuffer, CompletableFuture<T>> work) {
    BlockBuffer buffer = new BlockBuffer(allocator, bytes);
    return CompletableFuture.completedFuture(buffer)
        .thenCompose(work)
        .whenComplete((_, _) -> buffer.close());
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
