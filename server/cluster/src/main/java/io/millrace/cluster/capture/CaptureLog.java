package io.millrace.cluster.capture;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Table;
import io.millrace.cluster.journal.DurableFiles;
import io.millrace.cluster.journal.Journal;
import io.millrace.stages.Allocator;
import io.millrace.stages.Clock;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.StorageException;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The changes under one table name. A table that is dropped and created again goes on in the same
 * log, so a consumer misses neither. Methods block, except {@link #refusal}.
 */
public final class CaptureLog implements AutoCloseable {
  private static final String CAPTURING = "capturing-";

  private final Path directory;
  private final long maxBytes;
  private final Allocator allocator;
  private final Clock clock;
  private final Definitions definitions;
  private final Journal journal;
  private volatile int capturing;
  private volatile @Nullable StorageException refusal;

  CaptureLog(Path directory, long maxBytes, Allocator allocator, Clock clock) throws IOException {
    this.directory = directory;
    this.maxBytes = maxBytes;
    this.allocator = allocator;
    this.clock = clock;
    journal = new Journal(directory, maxBytes, allocator);
    definitions = new Definitions(directory);
    for (Path marker : DurableFiles.list(directory, CAPTURING + "\\d+")) {
      capturing = Integer.parseInt(("" + marker.getFileName()).substring(CAPTURING.length()));
    }
    if (definitions.isEmpty() && journal.start() < journal.end()) {
      throw new IOException(directory + " has lost its schema files; restore them, or remove it");
    }
    measure();
  }

  /** As {@code keyspace.table}. */
  public String name() {
    return definitions.name();
  }

  /** For reading. */
  public Journal journal() {
    return journal;
  }

  public Definitions definitions() {
    return definitions;
  }

  /** The id of the table whose writes it takes now, or 0. */
  public int capturing() {
    return capturing;
  }

  /** Frees the space of the changes below a position. */
  public void release(long position) throws IOException {
    journal.release(position);
    measure();
  }

  /** A batch that was logged before this filled up may finish. */
  @Nullable StorageException refusal(boolean owed) {
    return owed ? null : refusal;
  }

  /** Whether it will never have anything to give. */
  boolean isSpent() {
    return capturing == 0 && journal.start() == journal.end();
  }

  /** A crash between an event and its marker repeats the event, with the same id. */
  void start(Catalog catalog, Table table) throws IOException {
    definitions.save(catalog, table);
    if (capturing == 0) {
      tell(TableEvent.ENABLE, table.id(), catalog.version());
      DurableFiles.replace(marker(table.id()), new byte[0]);
    } else if (capturing != table.id()) {
      // In a cluster, TRUNCATE gives a table a new id.
      tell(TableEvent.TRUNCATE, capturing, 0);
      Files.move(marker(capturing), marker(table.id()));
      DurablePaths.sync(directory);
    }
    capturing = table.id();
  }

  /** Whether the table that it takes the writes of is this one, though perhaps under an old id. */
  boolean isCapturing(Table table) {
    return capturing != 0 && definitions.uuid(capturing).equals(table.uuid());
  }

  void stop(Catalog catalog) throws IOException {
    if (catalog.tables().stream().anyMatch(this::isCapturing)) {
      tell(TableEvent.DISABLE, capturing, catalog.version());
    } else {
      tell(TableEvent.DROP, capturing, 0);
    }
    Files.deleteIfExists(marker(capturing));
    DurablePaths.sync(directory);
    capturing = 0;
    journal.close();
  }

  void truncating() throws IOException {
    tell(TableEvent.TRUNCATE, capturing, clock.epochMicros());
  }

  private Path marker(int table) {
    return directory.resolve(CAPTURING + table);
  }

  /** Events are taken when the log is full too. */
  private void tell(TableEvent event, int table, long occasion) throws IOException {
    try (NativeBuffer record = new NativeBuffer(allocator, 32)) {
      event.write(table, occasion, clock.epochMicros(), record);
      journal.append(record.address(), record.length());
    }
    sync();
  }

  void sync() throws IOException {
    journal.sync();
    measure();
  }

  private synchronized void measure() {
    refusal =
        journal.isFull()
            ? new StorageException(
                ("The capture log of %s is full, at cdc.max_size of %d bytes, so the table takes"
                        + " no writes. Read the changes and free their space with 'millrace cdc"
                        + " release', or set cdc = false")
                    .formatted(name(), maxBytes))
            : null;
  }

  @Override
  public void close() throws IOException {
    journal.close();
  }
}
