package io.millrace.storage.manifest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.DiskFile;
import io.millrace.storage.disk.FutureRequest;
import io.millrace.storage.disk.Futures;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The {@link Manifest} in a directory that exists. Only the disk's shard may call. */
public final class ManifestFile {
  public static final String NAME = "manifest";

  private final Disk disk;
  private final Allocator allocator;
  private final Path directory;
  private CompletableFuture<Void> lastWrite = completedFuture(null);

  public ManifestFile(Disk disk, Allocator allocator, Path directory) {
    this.disk = disk;
    this.allocator = allocator;
    this.directory = directory;
  }

  /**
   * Gives nothing if there is no manifest, and fails with a {@link StorageException} if it is
   * damaged, or an {@link io.millrace.storage.file.UnsupportedFormatException}. What it gives is
   * durable, even if its writer was killed early.
   */
  public CompletableFuture<Optional<Manifest>> read() {
    return Futures.withFile(disk, directory.resolve(NAME), Disk.Mode.READ, this::readAll)
        .thenApply(bytes -> Optional.of(ManifestFormat.decode(bytes, directory.resolve(NAME))))
        .thenCompose(manifest -> disk.syncDirectory(directory).thenApply(_ -> manifest))
        .exceptionallyCompose(
            failure ->
                DiskException.is(failure, DiskException.Kind.NOT_FOUND)
                    ? completedFuture(Optional.empty())
                    : CompletableFuture.failedFuture(failure));
  }

  /**
   * Replaces the manifest atomically and durably, after the writes that were asked for earlier. The
   * files that it names, and their names, must be durable already.
   *
   * <p>After a failure a restart may find either version, so the files of both must stay until a
   * later write succeeds.
   */
  public CompletableFuture<Void> write(Manifest manifest) {
    // A crash can bring back the draft's name for the file that is now the manifest.
    return replace(manifest, () -> disk.delete(draft()), Disk.Mode.CREATE);
  }

  /**
   * As {@link #write}, but takes no new space: a spare file in the directory becomes the manifest.
   */
  public CompletableFuture<Void> writeOver(Path spare, Manifest manifest) {
    // Without the sync a crash could leave the manifest under the spare's name as well.
    return replace(
        manifest,
        () -> disk.rename(spare, draft()).thenCompose(_ -> disk.syncDirectory(directory)),
        Disk.Mode.SYNCHRONOUS);
  }

  private CompletableFuture<Void> replace(
      Manifest manifest, Supplier<CompletableFuture<Void>> prepareDraft, Disk.Mode mode) {
    lastWrite =
        Futures.ended(lastWrite)
            .thenCompose(_ -> prepareDraft.get())
            .thenCompose(_ -> Futures.withFile(disk, draft(), mode, file -> fill(file, manifest)))
            .thenCompose(_ -> disk.rename(draft(), directory.resolve(NAME)))
            .thenCompose(_ -> disk.syncDirectory(directory));
    return lastWrite;
  }

  private Path draft() {
    return directory.resolve(NAME + ".new");
  }

  private CompletableFuture<Integer> fill(DiskFile file, Manifest manifest) {
    return file.size()
        .thenCompose(
            size -> writeAll(file, ManifestFormat.encode(manifest, Math.toIntExact(size))));
  }

  private CompletableFuture<byte[]> readAll(DiskFile file) {
    return file.size()
        .thenCompose(
            size ->
                Futures.withBuffer(
                    allocator,
                    Math.toIntExact(size),
                    buffer ->
                        FutureRequest.read(file, 0, buffer.address(), buffer.capacity())
                            .thenApply(bytes -> Memory.toArray(buffer.address(), bytes))));
  }

  private CompletableFuture<Integer> writeAll(DiskFile file, byte[] bytes) {
    return Futures.withBuffer(
        allocator,
        bytes.length,
        buffer -> {
          Memory.copy(bytes, 0, buffer.address(), bytes.length);
          return FutureRequest.write(file, 0, buffer.address(), bytes.length)
              .thenCompose(_ -> FutureRequest.sync(file));
        });
  }
}
