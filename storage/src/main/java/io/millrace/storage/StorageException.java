package io.millrace.storage;

import org.jspecify.annotations.Nullable;

/** A fault of the disk or of stored data. Its message names the file and says what to do. */
public final class StorageException extends RuntimeException {
  public StorageException(String message) {
    this(message, null);
  }

  public StorageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
