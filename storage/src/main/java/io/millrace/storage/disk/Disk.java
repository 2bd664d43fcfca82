package io.millrace.storage.disk;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One shard's view of the file system. Nothing here blocks.
 *
 * <p>Only the shard's thread may call. Every operation completes on that thread, never from inside
 * the call that started it, and a future fails with a {@link DiskException}. Operations that are in
 * flight together take effect in any order. A change to a directory survives a crash only after
 * {@link #syncDirectory}.
 */
public interface Disk {
  /** Addresses, offsets and lengths of reads and writes are multiples of this. */
  int BLOCK = 4096;

  /** How a file is opened. New files can be read only by their owner. */
  enum Mode {
    /** An existing file, for reading. */
    READ,
    /** An empty file, for writing and reading. A file of that name is emptied. */
    CREATE,
    /** A file in which each write is durable when it completes. It is created if it is missing. */
    SYNCHRONOUS
  }

  CompletableFuture<DiskFile> open(Path file, Mode mode);

  /** The names in a directory, sorted. */
  CompletableFuture<List<String>> list(Path directory);

  /** Renames a file atomically, replacing any file at {@code to}. */
  CompletableFuture<Void> rename(Path from, Path to);

  /** Gives an existing file a second name, which must be free. */
  CompletableFuture<Void> link(Path existing, Path link);

  /** Removes a file or an empty directory, if it is there. Open files stay readable. */
  CompletableFuture<Void> delete(Path path);

  /** Makes a directory and its missing parents, durably. It may exist already. */
  CompletableFuture<Void> createDirectories(Path directory);

  CompletableFuture<Void> syncDirectory(Path directory);

  DiskCounters counters();

  /** Rounds up to a multiple of {@link #BLOCK}. */
  static int alignUp(int bytes) {
    return (bytes + BLOCK - 1) & -BLOCK;
  }

  /** Rounds up to a multiple of {@link #BLOCK}. */
  static long alignUp(long bytes) {
    return (bytes + BLOCK - 1) & -BLOCK;
  }

  /** Rounds down to a multiple of {@link #BLOCK}. */
  static long alignDown(long bytes) {
    return bytes & -BLOCK;
  }
}
