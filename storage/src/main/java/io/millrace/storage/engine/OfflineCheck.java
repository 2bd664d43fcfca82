package io.millrace.storage.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.stages.Allocator;
import io.millrace.stages.Clock;
import io.millrace.stages.Limits;
import io.millrace.stages.Loop;
import io.millrace.stages.Scheduler;
import io.millrace.stages.Transport;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.Disks;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.disk.SystemDisk;
import io.millrace.storage.engine.Layout.FileName;
import io.millrace.storage.file.FileContext;
import io.millrace.storage.file.SortedFile;
import io.millrace.storage.file.Verifier;
import io.millrace.storage.log.Replay;
import io.millrace.storage.manifest.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** Reads all that a start would read, and every block of every live file, and changes nothing. */
public final class OfflineCheck {
  private static final long INDEX_BYTES = 16 << 20;

  private final Disk disk;
  private final Allocator allocator;
  private final FileContext files;
  private final List<String> faults = new ArrayList<>();

  private OfflineCheck(Scheduler scheduler, Disk disk, Allocator allocator) {
    this.disk = disk;
    this.allocator = allocator;
    this.files = new FileContext(scheduler, disk, allocator, null, INDEX_BYTES);
  }

  /** Runs the check on a loop of its own, and waits for it. */
  public static List<String> run(Path root) {
    CompletableFuture<List<String>> result = new CompletableFuture<>();
    Scheduler scheduler = new Scheduler(Clock.system(), Limits.DEFAULT);
    Loop loop =
        new Loop(
            "verify",
            scheduler,
            Transport.NIO,
            OptionalInt.empty(),
            (_, crash) -> result.completeExceptionally(crash));
    try (SystemDisk disk = Disks.open(loop, Disks.Preference.THREADS);
        loop) {
      loop.start();
      return completedFuture(new Allocator())
          .thenComposeAsync(allocator -> run(scheduler, disk, allocator, root), scheduler)
          .applyToEither(result, found -> found)
          .join();
    }
  }

  /** Gives the faults, each with its file. Only the scheduler's thread may call. */
  public static CompletableFuture<List<String>> run(
      Scheduler scheduler, Disk disk, Allocator allocator, Path root) {
    OfflineCheck check = new OfflineCheck(scheduler, disk, allocator);
    return check
        .noting(Layout.read(disk, allocator, root).thenCompose(read -> check.all(root, read)))
        .thenCompose(_ -> check.files.close())
        .thenApply(_ -> check.faults);
  }

  private CompletableFuture<Void> all(Path root, Manifest manifest) {
    Layout layout = Layout.of(root, manifest);
    return Futures.each(layout.shards(), shard -> noting(shard(layout, shard)));
  }

  private CompletableFuture<Void> shard(Layout layout, int shard) {
    Path directory = layout.shard(shard);
    return Layout.read(disk, allocator, directory)
        .thenCompose(
            manifest ->
                noting(log(layout.log(shard), manifest.logStart()))
                    .thenCompose(_ -> tables(directory, manifest)));
  }

  private CompletableFuture<Void> log(Path directory, long start) {
    return Replay.run(disk, allocator, directory, start, true, (_, _, _, _) -> {})
        .thenAccept(replayed -> faults.addAll(replayed.faults()));
  }

  private CompletableFuture<Void> tables(Path directory, Manifest manifest) {
    return Futures.each(
        manifest.tables().entrySet(),
        table ->
            Futures.each(
                table.getValue().files(),
                file -> noting(file(new FileName(table.getKey(), file.id()).in(directory), file))));
  }

  private CompletableFuture<Void> file(Path path, Manifest.File entry) {
    return SortedFile.open(files, path, entry.id(), entry.firstStripe(), entry.lastStripe())
        .thenCompose(file -> Verifier.verify(files, file).whenComplete((_, _) -> file.release()))
        .thenAccept(faults::addAll);
  }

  /** Makes a failure one more fault, so that the check goes on. */
  private CompletableFuture<Void> noting(CompletableFuture<Void> part) {
    return part.exceptionally(
        failure -> {
          faults.add(Faults.explain("A file could not be checked", failure).getMessage());
          return null;
        });
  }
}
