package io.millrace.storage.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.stages.Allocator;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskFile;
import io.millrace.storage.disk.FutureRequest;
import io.millrace.storage.disk.Futures;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * A file that only takes up room. A truncation or a compaction frees space once a new manifest is
 * saved, which on a full disk it could not be: then this file becomes it.
 */
final class Reserve {
  /** A manifest of 8,000 files. */
  private static final int BYTES = 256 << 10;

  private final Disk disk;
  private final Allocator allocator;
  private final Path path;

  /** Not known at the start, when making it again is harmless. */
  private boolean whole;

  Reserve(Disk disk, Allocator allocator, Path directory) {
    this.disk = disk;
    this.allocator = allocator;
    this.path = directory.resolve("reserve");
  }

  /** Makes the file if there is room. Never fails. */
  CompletableFuture<Void> take() {
    if (whole) {
      return completedFuture(null);
    }
    return Futures.withFile(disk, path, Disk.Mode.SYNCHRONOUS, this::fill)
        .handle((_, failure) -> whole = failure == null)
        .thenRun(() -> {});
  }

  private CompletableFuture<Integer> fill(DiskFile file) {
    return Futures.withBuffer(
        allocator, BYTES, zeros -> FutureRequest.write(file, 0, zeros.address(), BYTES));
  }

  /** The caller writes over the file. Were it deleted, the log could take its space first. */
  Path giveUp() {
    whole = false;
    return path;
  }
}
