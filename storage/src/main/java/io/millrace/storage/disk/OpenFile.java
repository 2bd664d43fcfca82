package io.millrace.storage.disk;

import io.millrace.storage.disk.DiskRequest.Operation;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What every kind of file shares: checking requests, resuming short ones, and closing last. */
abstract class OpenFile implements DiskFile {
  private final Path path;
  private final Admission admission;
  private int inFlight;
  private @Nullable CompletableFuture<Void> closed;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  OpenFile(Path path, Admission admission) {
    this.path = path;
    this.admission = admission;
  }

  /** Starts on what is left of the request, and later calls {@link #moved} or {@link #finish}. */
  abstract void start(DiskRequest request);

  abstract CompletableFuture<Void> release();

  @Override
  public final Path path() {
    return path;
  }

  @Override
  public final void read(long offset, long address, int length, DiskRequest request) {
    submit(Operation.READ, offset, address, length, request);
  }

  @Override
  public final void write(long offset, long address, int length, DiskRequest request) {
    submit(Operation.WRITE, offset, address, length, request);
  }

  @Override
  public final void sync(DiskRequest request) {
    submit(Operation.SYNC, 0, 0, 0, request);
  }

  @Override
  public final CompletableFuture<Void> close() {
    if (closed == null) {
      closed = drained.thenCompose(_ -> release());
      if (inFlight == 0) {
        drained.complete(null);
      }
    }
    return closed;
  }

  private void submit(
      Operation operation, long offset, long address, int length, DiskRequest request) {
    if (((offset | address | length) & (Disk.BLOCK - 1)) != 0 || (offset | length) < 0) {
      throw new IllegalArgumentException(
          "unaligned I/O on %s: offset %d, address %x, length %d"
              .formatted(path, offset, address, length));
    }
    if (request.isInFlight() || closed != null) {
      throw new IllegalStateException(
          closed != null ? path + " is closed" : "the request is already in flight");
    }
    request.file = this;
    request.operation = operation;
    request.offset = offset;
    request.address = address;
    request.length = length;
    request.transferred = 0;
    inFlight++;
    admission.admit(request);
  }

  /** The system moved this many bytes. A read that stops short of a block has met the end. */
  final void moved(DiskRequest request, int bytes) {
    request.transferred += bytes;
    boolean stopped = bytes == 0 || (bytes & (Disk.BLOCK - 1)) != 0;
    if (request.transferred == request.length || (stopped && request.operation == Operation.READ)) {
      finish(request, null);
    } else if (stopped) {
      fail(request, DiskException.Kind.FULL, "the file system took only part of the data");
    } else {
      start(request);
    }
  }

  final void fail(DiskRequest request, DiskException.Kind kind, String reason) {
    String action =
        switch (request.operation) {
          case READ -> "read at offset " + request.offset + " of";
          case WRITE -> "write at offset " + request.offset + " of";
          case SYNC -> "sync";
        };
    finish(request, new DiskException(kind, action, path, reason));
  }

  private void finish(DiskRequest request, @Nullable DiskException error) {
    request.file = null;
    admission.retire(request, error != null);
    if (--inFlight == 0 && closed != null) {
      drained.complete(null);
    }
    request.onComplete(request.transferred, error);
  }
}
