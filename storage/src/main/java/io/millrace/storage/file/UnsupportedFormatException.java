package io.millrace.storage.file;

import java.nio.file.Path;

/** A file is sound, but a newer release wrote it. Unlike damage, this must never be salvaged. */
public final class UnsupportedFormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsupportedFormatException(Path file, int version, int supported) {
    super(
        "%s has format version %d, and this release reads version %d: use a newer Millrace"
            .formatted(file, version, supported));
  }
}
