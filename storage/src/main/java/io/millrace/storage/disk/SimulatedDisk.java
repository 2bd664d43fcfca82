package io.millrace.storage.disk;

import static io.millrace.storage.disk.SimulatedFileSystem.name;

import io.millrace.storage.disk.DiskException.Kind;
import io.millrace.storage.disk.SimulatedDirectory.Child;
import io.millrace.storage.disk.SimulatedDirectory.Fate;
import io.millrace.storage.disk.SimulatedFileSystem.Sync;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One shard's attachment to a {@link SimulatedFileSystem}. */
final class SimulatedDisk implements Disk {
  static final String INJECTED_ERROR = "Input/output error";
  static final String NO_SPACE = "No space left on device";

  /**
   * An operation in flight.
   *
   * @param orphaned what it may still do if the process dies first
   */
  private record Pending(long dueTurn, int order, Runnable complete, Runnable orphaned) {}

  final SimulatedFileSystem system;
  final Admission admission = new Admission(() -> {});
  int openFiles;
  private final PriorityQueue<Pending> pending =
      new PriorityQueue<>(
          Comparator.comparingLong(Pending::dueTurn).thenComparingInt(Pending::order));
  private long turn;
  private boolean dead;

  SimulatedDisk(SimulatedFileSystem system) {
    this.system = system;
  }

  @Override
  public CompletableFuture<DiskFile> open(Path file, Mode mode) {
    return call(
            "open",
            file,
            () -> {
              if (mode != Mode.READ && system.find(file) == null) {
                system.parent(file).set(name(file), new SimulatedContent(), new Fate());
              } else if (mode == Mode.CREATE) {
                system.content(file).resize(0);
              }
              return system.content(file);
            })
        .thenApply(content -> new SimulatedFile(file, mode, content, this));
  }

  @Override
  public CompletableFuture<List<String>> list(Path directory) {
    return call("list", directory, () -> List.copyOf(system.directory(directory).live.keySet()));
  }

  @Override
  public CompletableFuture<Void> rename(Path from, Path to) {
    return run(
        "rename",
        from,
        () -> {
          SimulatedDirectory.Node node = system.find(from);
          if (node == null) {
            throw new DiskException(Kind.NOT_FOUND, "rename", from, "no such file");
          }
          SimulatedDirectory target = system.parent(to);
          Fate fate = new Fate();
          system.parent(from).set(name(from), null, fate);
          target.set(name(to), node, fate);
        });
  }

  @Override
  public CompletableFuture<Void> link(Path existing, Path link) {
    return run(
        "link",
        link,
        () -> {
          if (system.find(link) != null) {
            throw new DiskException(Kind.OTHER, "link", link, "it exists");
          }
          system.parent(link).set(name(link), system.content(existing), new Fate());
        });
  }

  @Override
  public CompletableFuture<Void> delete(Path path) {
    return run(
        "delete",
        path,
        () -> {
          SimulatedDirectory.Node node = system.find(path);
          if (node instanceof Child(var directory) && !directory.live.isEmpty()) {
            throw new DiskException(Kind.OTHER, "delete", path, "it is not empty");
          }
          if (node != null) {
            system.parent(path).set(name(path), null, new Fate());
          }
        });
  }

  @Override
  public CompletableFuture<Void> createDirectories(Path directory) {
    return run("create", directory, () -> system.createDirectories(directory));
  }

  /** Covers only the changes that had completed when it started. */
  @Override
  public CompletableFuture<Void> syncDirectory(Path directory) {
    long changes = system.find(directory) instanceof Child(var found) ? found.changeCount() : 0;
    return run(
        "sync",
        directory,
        () -> system.directory(directory).sync(system.honours(Sync.DIRECTORY) ? changes : 0));
  }

  @Override
  public DiskCounters counters() {
    return admission.counters;
  }

  CompletableFuture<Void> run(String action, Path path, Runnable effect) {
    return call(
            action,
            path,
            () -> {
              effect.run();
              return true;
            })
        .thenAccept(_ -> {});
  }

  <T> CompletableFuture<T> call(String action, Path path, Supplier<T> effect) {
    CompletableFuture<T> future = new CompletableFuture<>();
    later(
        () -> {
          if (system.failsNow(path)) {
            perhaps(effect);
            future.completeExceptionally(
                new DiskException(Kind.OTHER, action, path, INJECTED_ERROR));
            return;
          }
          try {
            future.complete(effect.get());
          } catch (DiskException e) {
            future.completeExceptionally(e);
          }
        },
        () -> perhaps(effect));
    return future;
  }

  /** An operation whose outcome nobody learns. */
  private <T> @Nullable T perhaps(Supplier<T> effect) {
    try {
      return system.random.nextBoolean() ? effect.get() : null;
    } catch (DiskException _) {
      return null;
    }
  }

  /** Most operations take a few turns; some are overtaken by many others. */
  void later(Runnable complete, Runnable orphaned) {
    if (!dead) {
      int turns = 1 + system.random.nextInt(system.random.nextInt(16) == 0 ? 40 : 3);
      pending.add(new Pending(turn + turns, system.random.nextInt(), complete, orphaned));
    }
  }

  int turn() {
    int inFlight = pending.size();
    turn++;
    while (!pending.isEmpty() && pending.element().dueTurn <= turn) {
      pending.remove().complete.run();
    }
    return inFlight;
  }

  void kill() {
    dead = true;
    while (!pending.isEmpty()) {
      pending.remove().orphaned.run();
    }
  }
}
