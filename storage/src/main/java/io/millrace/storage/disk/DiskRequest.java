package io.millrace.storage.disk;

import org.jspecify.annotations.Nullable;

/**
 * A read, write or sync, and what to do when it ends. Make one and use it again and again: it
 * carries one operation at a time, and is free from the moment that {@link #onComplete} is called.
 */
public abstract class DiskRequest {
  /** Who waits for an operation. */
  public enum Priority {
    /** A client: it goes to the device at once. */
    FOREGROUND,
    /** Nobody: it waits its turn, so that the device's queue stays short for the others. */
    BACKGROUND
  }

  enum Operation {
    READ,
    WRITE,
    SYNC
  }

  final Priority priority;
  Operation operation = Operation.SYNC;
  @Nullable OpenFile file;
  long offset;
  long address;
  int length;

  /** The bytes moved so far, when the system moves fewer than it was asked to. */
  int transferred;

  protected DiskRequest(Priority priority) {
    this.priority = priority;
  }

  /**
   * Called on the shard's thread.
   *
   * @param bytes how many were read or written
   * @param error null if the operation succeeded
   */
  protected abstract void onComplete(int bytes, @Nullable DiskException error);

  public final boolean isInFlight() {
    return file != null;
  }
}
