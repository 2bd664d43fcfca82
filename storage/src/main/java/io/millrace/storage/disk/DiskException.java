package io.millrace.storage.disk;

import java.nio.file.Path;
import java.util.concurrent.CompletionException;

/** An operation on a file or directory failed. The message names the path and the cause. */
public final class DiskException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The causes that callers tell apart. */
  public enum Kind {
    /** No space, or no quota, is left. */
    FULL,
    NOT_FOUND,
    OTHER
  }

  private final Kind kind;

  public DiskException(Kind kind, String action, Path path, String reason) {
    super("Could not " + action + " " + path + ": " + reason);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isFull() {
    return kind == Kind.FULL;
  }

  /** Whether a future's failure, wrapped or not, is a disk error of this kind. */
  public static boolean is(Throwable failure, Kind kind) {
    return unwrap(failure) instanceof DiskException error && error.kind == kind;
  }

  /** The exception that a dependent future's failure stands for. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
