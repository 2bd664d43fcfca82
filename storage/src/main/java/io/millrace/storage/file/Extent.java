package io.millrace.storage.file;

import static java.util.Objects.requireNonNull;

import io.millrace.storage.StorageException;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.DiskRequest;
import org.jspecify.annotations.Nullable;

/** Whole pages of a file that a {@link Loader} has asked for. It is used again and again. */
final class Extent extends DiskRequest {
  private final Loader loader;
  private @Nullable SortedFile source;
  private @Nullable BlockBuffer buffer;
  private @Nullable StorageException failure;
  private long start;
  private long end;

  /** How many cursors point into it, or are about to. */
  int pins;

  /** How many trims have passed since it arrived or was asked for. */
  int idleTrims;

  /** Whether the loader's owner waits for it. */
  boolean awaited;

  /** Whether the loader let go of it while it was in flight. */
  boolean abandoned;

  Extent(Loader loader, Priority priority) {
    super(priority);
    this.loader = loader;
  }

  void read(SortedFile file, long from, long to) {
    source = file;
    start = Disk.alignDown(Math.max(from, 0));
    end = Math.min(Disk.alignUp(to), file.bytes());
    buffer = file.context.buffers.take((int) (end - start));
    file.retain();
    file.data.read(start, buffer.address(), (int) (end - start), this);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean covers(SortedFile file, long offset, int bytes) {
    return source == file && offset >= start && offset + bytes <= end;
  }

  long end() {
    return end;
  }

  BlockBuffer buffer() {
    return requireNonNull(buffer);
  }

  /** Where a byte of the file lies. Throws if the read failed. */
  long address(long offset) {
    if (failure != null) {
      throw failure;
    }
    return buffer().address() + offset - start;
  }

  void clear() {
    SortedFile file = requireNonNull(source);
    file.context.buffers.give(buffer());
    file.release();
    source = null;
    buffer = null;
    failure = null;
    pins = 0;
    awaited = false;
    abandoned = false;
  }

  @Override
  protected void onComplete(int bytes, @Nullable DiskException error) {
    if (error != null) {
      failure = new StorageException(requireNonNull(error.getMessage()), error);
    } else if (bytes < end - start) {
      failure = requireNonNull(source).damageAt(start + bytes, "the file is cut short");
    }
    loader.arrived(this);
  }
}
