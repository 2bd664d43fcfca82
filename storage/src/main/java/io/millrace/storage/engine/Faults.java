package io.millrace.storage.engine;

import io.millrace.storage.StorageException;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.file.UnsupportedFormatException;

/** Turns what a disk reports into what an operator is told. */
final class Faults {
  private Faults() {}

  /**
   * Gives a fault of the disk or of stored data its advice.
   *
   * @param what a sentence, without its full stop, that says what could not be done
   */
  static StorageException explain(String what, Throwable failure) {
    Throwable cause = DiskException.unwrap(failure);
    if (cause instanceof StorageException explained) {
      return explained;
    }
    if (cause instanceof UnsupportedFormatException) {
      return new StorageException(what + ". " + cause.getMessage(), cause);
    }
    String advice =
        DiskException.is(cause, DiskException.Kind.FULL)
            ? ", because the disk is full; free some space. "
            : "; check the disk. ";
    String detail = cause instanceof DiskException ? cause.getMessage() : cause.toString();
    return new StorageException(what + advice + detail, cause);
  }
}
