package io.millrace.storage.disk;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * An open file, under the rules of {@link Disk}. Any number of requests may be in flight. The
 * memory of a read or write belongs to the disk until its request completes.
 */
public interface DiskFile {
  /** The name that the file was opened under. */
  Path path();

  /** Reads {@code length} bytes, or fewer only where the file ends. */
  void read(long offset, long address, int length, DiskRequest request);

  /** Writes all the bytes, or fails and leaves any part of them written. */
  void write(long offset, long address, int length, DiskRequest request);

  /** Makes durable the writes that have completed, and the file's size. */
  void sync(DiskRequest request);

  CompletableFuture<Long> size();

  /** Closes the file, once its requests have completed. It syncs nothing. */
  CompletableFuture<Void> close();
}
