package io.millrace.cluster.transaction;

import io.millrace.cluster.journal.DurableFiles;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The last timestamp of any group that has handed ranges on. Every group that this node leads stays
 * above it, so decisions keep their order from group to group whatever the clocks say. Any thread
 * may call.
 */
final class ClockFloor {
  private final Path file;

  ClockFloor(Path file) {
    this.file = file;
  }

  synchronized long micros() {
    try {
      return Files.exists(file) ? Long.parseLong(Files.readString(file)) : 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void raise(long least) throws IOException {
    if (least > micros()) {
      DurablePaths.createDirectories(Objects.requireNonNull(file.getParent()));
      DurableFiles.replace(file, Long.toString(least).getBytes(StandardCharsets.US_ASCII));
    }
  }
}
