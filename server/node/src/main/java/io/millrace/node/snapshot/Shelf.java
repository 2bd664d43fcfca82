package io.millrace.node.snapshot;

import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The directory of a node's snapshots. One appears and disappears by a single rename, from or to a
 * scratch name, so a crash leaves it whole or leaves scratch, which the next start deletes.
 */
final class Shelf implements AutoCloseable {
  private static final String SCRATCH = ".scratch-";

  /** Reading manifests would slow the start. */
  private static final long FIRST_SWEEP_MILLIS = 2000;

  private final Path root;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("snapshots").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  /** A directory on the file system of the node's data, which closing deletes. */
  record Scratch(Path path) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      FileTree.delete(path);
    }
  }

  private interface Chore {
    void run() throws IOException;
  }

  Shelf(Path root) {
    this.root = root;
  }

  /** Call once, before anything else. */
  void tidy() throws IOException {
    for (String name : names()) {
      if (name.startsWith(SCRATCH)) {
        later(FIRST_SWEEP_MILLIS, () -> FileTree.delete(root.resolve(name)));
      } else if (Tag.isValid(name)) {
        later(FIRST_SWEEP_MILLIS, () -> expire(new Tag(name)));
      }
    }
  }

  List<Tag> tags() throws IOException {
    return names().stream().filter(Tag::isValid).map(Tag::new).filter(this::has).toList();
  }

  Path path(Tag tag) {
    try {
      return root.resolve(tag.text());
    } catch (InvalidPathException _) {
      throw new SnapshotException("The node's locale has no file name for the tag '" + tag + "'.");
    }
  }

  boolean has(Tag tag) {
    return Files.isDirectory(path(tag));
  }

  boolean holds(Path snapshot) {
    return root.equals(snapshot.getParent()) && !Files.isSymbolicLink(snapshot);
  }

  void checkFree(Tag tag) {
    if (Files.exists(path(tag), LinkOption.NOFOLLOW_LINKS)) {
      throw new SnapshotException(
          "The snapshot '" + tag + "' already exists. Choose another tag, or clear that one.");
    }
  }

  Scratch scratch() throws IOException {
    return new Scratch(FileTree.createDirectories(scratchName()));
  }

  /** Makes a finished, durable directory a snapshot. */
  synchronized void publish(Scratch draft, Tag tag, Contents contents) throws IOException {
    checkFree(tag);
    Files.move(draft.path, path(tag), StandardCopyOption.ATOMIC_MOVE);
    DurablePaths.sync(root);
    DurablePaths.sync(root.resolve(".."));
    watch(tag, contents);
  }

  /** Needs no free space. */
  synchronized void remove(Tag tag) throws IOException {
    Path doomed = Files.move(path(tag), scratchName(), StandardCopyOption.ATOMIC_MOVE);
    DurablePaths.sync(root);
    FileTree.delete(doomed);
  }

  /** Returns whether the snapshot had any of the keyspaces. With its last one, it goes. */
  synchronized boolean remove(Tag tag, List<String> keyspaces) throws IOException {
    Contents before = SnapshotFormat.readManifest(path(tag));
    Contents after = before.without(keyspaces);
    if (after.equals(before)) {
      return false;
    }
    if (after.keyspaces().isEmpty()) {
      remove(tag);
      return true;
    }
    SnapshotFormat.writeManifest(path(tag), after);
    for (Contents.TableFiles table : before.tables()) {
      if (keyspaces.contains(table.keyspace())) {
        FileTree.delete(table.directory(path(tag)));
      }
    }
    return true;
  }

  private void watch(Tag tag, Contents contents) {
    Long expiry = contents.expiresAtMillis();
    if (expiry != null) {
      later(expiry - System.currentTimeMillis(), () -> expire(tag));
    }
  }

  /** The tag may be another snapshot's by now, so the manifest decides. */
  private synchronized void expire(Tag tag) throws IOException {
    if (has(tag)) {
      Contents contents = SnapshotFormat.readManifest(path(tag));
      Long expiry = contents.expiresAtMillis();
      if (expiry != null && expiry <= System.currentTimeMillis()) {
        remove(tag);
        LoggerFactory.getLogger(Shelf.class).info("The snapshot {} has expired", tag);
      } else {
        watch(tag, contents);
      }
    }
  }

  private void later(long millis, Chore chore) {
    Runnable task =
        () -> {
          try {
            chore.run();
          } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(Shelf.class).warn("While tidying {}: {}", root, e.getMessage());
          }
        };
    var _ = timer.schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  private Path scratchName() {
    return root.resolve(SCRATCH + UUID.randomUUID());
  }

  private List<String> names() throws IOException {
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(root)) {
      return paths.map(path -> String.valueOf(path.getFileName())).sorted().toList();
    }
  }

  @Override
  public void close() {
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timer.close();
  }
}
