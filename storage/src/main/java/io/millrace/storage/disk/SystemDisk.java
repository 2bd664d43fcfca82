package io.millrace.storage.disk;

import io.millrace.stages.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A {@link Disk} on the machine's file system, from {@link Disks#open}. Everything but reads,
 * writes and syncs is a blocking call on a helper thread.
 */
public abstract sealed class SystemDisk implements Disk, AutoCloseable
    permits ThreadDisk, UringDisk {
  final Admission admission;
  final Helpers helpers;
  private final Reaper reaper = new Reaper();

  SystemDisk(Scheduler scheduler) {
    admission = new Admission(scheduler::countAsBusy);
    helpers = new Helpers(scheduler, "disk", 3);
  }

  /** Called on a helper thread. */
  abstract DiskFile openFile(Path file, Mode mode) throws IOException;

  @Override
  public final CompletableFuture<DiskFile> open(Path file, Mode mode) {
    return helpers.call("open", file, () -> openFile(file, mode));
  }

  @Override
  public final CompletableFuture<List<String>> list(Path directory) {
    return helpers.call(
        "list",
        directory,
        () -> {
          try (Stream<Path> paths = Files.list(directory)) {
            return paths.map(path -> String.valueOf(path.getFileName())).sorted().toList();
          }
        });
  }

  @Override
  public final CompletableFuture<Void> rename(Path from, Path to) {
    return helpers.run("rename", from, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
  }

  @Override
  public final CompletableFuture<Void> link(Path existing, Path link) {
    return helpers.run("link", link, () -> Files.createLink(link, existing));
  }

  @Override
  public final CompletableFuture<Void> delete(Path path) {
    return helpers.run("delete", path, () -> reaper.delete(path));
  }

  @Override
  public final CompletableFuture<Void> createDirectories(Path directory) {
    return helpers.run("create", directory, () -> DurablePaths.createDirectories(directory));
  }

  @Override
  public final CompletableFuture<Void> syncDirectory(Path directory) {
    return helpers.run("sync", directory, () -> DurablePaths.sync(directory));
  }

  @Override
  public final DiskCounters counters() {
    return admission.counters;
  }

  /** Ends the helper threads, once the shard has stopped. Any other thread may call. */
  @Override
  public void close() {
    helpers.close();
    reaper.close();
  }
}
