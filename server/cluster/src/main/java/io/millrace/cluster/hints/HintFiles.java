package io.millrace.cluster.hints;

import io.millrace.cluster.journal.DurableFiles;
import io.millrace.cluster.journal.Journal;
import io.millrace.stages.Allocator;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The journals of hints: one for each node that has missed writes, in a directory named by its host
 * id, and one for logged batches. Any thread but a shard may call.
 */
final class HintFiles implements AutoCloseable {
  /** The name of the journal of batches. No host has this id. */
  static final UUID BATCHES = new UUID(0, 0);

  private final Path directory;
  private final long maxBytes;
  private final Allocator allocator;
  private final Map<UUID, Journal> journals = new ConcurrentHashMap<>();

  HintFiles(Path directory, long maxBytes, Allocator allocator) {
    this.directory = directory;
    this.maxBytes = maxBytes;
    this.allocator = allocator;
    try {
      DurablePaths.createDirectories(directory);
      for (Path found :
          DurableFiles.list(directory, "\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}")) {
        open(UUID.fromString(String.valueOf(found.getFileName())));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The hints in "
              + directory
              + " cannot be opened; delete them, and repair will do their work",
          e);
    }
  }

  /** One thread at a time may call. */
  Journal open(UUID host) throws IOException {
    Journal journal = journals.get(host);
    if (journal == null) {
      journal = new Journal(directory.resolve(host.toString()), maxBytes, allocator);
      journals.put(host, journal);
    }
    return journal;
  }

  /** Those that hold anything. */
  Map<UUID, Journal> pending() {
    Map<UUID, Journal> pending = new TreeMap<>(journals);
    pending.values().removeIf(journal -> journal.start() == journal.end());
    return pending;
  }

  long bytes() {
    return journals.values().stream().mapToLong(Journal::bytes).sum();
  }

  boolean isFull() {
    return bytes() >= maxBytes;
  }

  @Override
  public void close() throws IOException {
    for (Journal journal : journals.values()) {
      journal.close();
    }
  }
}
