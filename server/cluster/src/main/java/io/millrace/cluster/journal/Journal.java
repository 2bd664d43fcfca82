package io.millrace.cluster.journal;

import io.millrace.stages.Allocator;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A durable sequence of records of any length, appended at one end and released at the other. A
 * record's position is its number, from 0. Readers see it only once it is synced, so a position
 * means the same after any crash.
 *
 * <p>The records are in segments, each named by its first position and ended by the next one's
 * name. Chronicle is loaded by the first sync or read, not by opening. Every method may block, so
 * no shard may call. One thread at a time appends and syncs; any may read and release.
 */
public final class Journal implements AutoCloseable {
  private static final String BOUNDS = "bounds";
  private static final int SEGMENTS = 16;
  private static final long MIN_SEGMENT_BYTES = 128 << 10;
  private static final long MAX_SEGMENT_BYTES = 16 << 20;

  /** Takes the records of a read. */
  @FunctionalInterface
  public interface Visitor {
    /** The bytes last until it returns, which it does with whether it wants another record. */
    boolean visit(long position, long address, int length);
  }

  private final Path directory;
  private final long maxBytes;
  private final long segmentBytes;
  private final Allocator allocator;

  /** Held by a read, so that no segment is deleted under it. Taken before this object's lock. */
  private final Object reading = new Object();

  /** The size of each segment's files, by its first position. */
  private final TreeMap<Long, Long> segments = new TreeMap<>();

  private volatile Bounds bounds;
  private @Nullable SegmentWriter writer;

  /** The position of the next record. */
  private long appended;

  /** Opens or creates a journal that counts as full at {@code maxBytes} of disk. */
  public Journal(Path directory, long maxBytes, Allocator allocator) throws IOException {
    this.directory = directory;
    this.maxBytes = maxBytes;
    this.segmentBytes = Math.clamp(maxBytes / SEGMENTS, MIN_SEGMENT_BYTES, MAX_SEGMENT_BYTES);
    this.allocator = allocator;
    DurablePaths.createDirectories(directory);
    for (Path segment : DurableFiles.list(directory, "\\d{18}")) {
      measure(Long.parseLong(String.valueOf(segment.getFileName())));
    }
    Path file = directory.resolve(BOUNDS);
    if (segments.isEmpty() && !Files.exists(file)) {
      DurableFiles.replace(file, new Bounds(ThreadLocalRandom.current().nextInt(), 0, 0).toBytes());
    }
    bounds = Bounds.read(file);
    rollBack();
    deleteReleased();
  }

  /** Tells this journal's positions from those of any other. */
  public int identity() {
    return bounds.identity();
  }

  /** The position of the oldest record that is not released. */
  public long start() {
    return bounds.start();
  }

  /** The position after the last record that is synced. */
  public long end() {
    return bounds.end();
  }

  /** The size of its files at the last sync. */
  public synchronized long bytes() {
    return segments.values().stream().mapToLong(Long::longValue).sum();
  }

  /** A full journal still takes records: its owner either stops appending, or calls trim. */
  public boolean isFull() {
    return bytes() >= maxBytes;
  }

  /** If this or a sync fails, all since the last sync is forgotten, and may be appended again. */
  public synchronized void append(long address, int length) throws IOException {
    try {
      if (writer != null && writer.bytes() >= segmentBytes) {
        writer.sync();
        measure(segments.lastKey());
        closeWriter();
      }
      if (writer == null) {
        deleteUnwritten();
        writer = new SegmentWriter(path(appended), appended);
        segments.put(appended, 0L);
      }
      writer.append(address, length);
      appended++;
    } catch (IOException e) {
      rollBack();
      throw e;
    }
  }

  /** Makes what was appended durable, and then visible. */
  public synchronized void sync() throws IOException {
    if (appended == end()) {
      return;
    }
    try {
      Objects.requireNonNull(writer).sync();
      measure(segments.lastKey());
      setBounds(start(), appended);
    } catch (IOException e) {
      rollBack();
      throw e;
    }
  }

  /**
   * Visits records from a position on, until the visitor has had enough or their segment ends.
   *
   * @return where to go on; {@code from} itself only at the journal's end
   * @throws PositionException if the position has been released, or is past the end
   */
  public long read(long from, Visitor visitor) throws IOException {
    synchronized (reading) {
      Long first;
      long end;
      synchronized (this) {
        checkWithin(from, start());
        first = segments.floorKey(from);
        end = Math.min(end(), Objects.requireNonNullElse(segments.higherKey(from), end()));
      }
      if (from == end) {
        return from;
      }
      try (var reader = new SegmentReader(path(first == null ? from : first), end, allocator)) {
        return reader.read(from, visitor);
      }
    }
  }

  /** Gives up the records below a position, and deletes the segments that hold no others. */
  public void release(long position) throws IOException {
    synchronized (reading) {
      synchronized (this) {
        checkWithin(position, 0);
        if (position > start()) {
          setBounds(position, end());
          deleteReleased();
        }
      }
    }
  }

  /** Releases the oldest segments until the journal is not full, or has only its newest. */
  public void trim() throws IOException {
    for (long next = secondIfFull(); next > start(); next = secondIfFull()) {
      release(next);
    }
  }

  private synchronized long secondIfFull() {
    Long second = isFull() ? segments.higherKey(segments.firstKey()) : null;
    return second == null ? 0 : Math.min(second, end());
  }

  private void checkWithin(long position, long least) {
    if (position < least) {
      throw new PositionException(
          "Record %d has expired: the oldest that is kept is %d".formatted(position, least));
    }
    if (position > end()) {
      throw new PositionException(
          "Record %d is past the end, which is at %d".formatted(position, end()));
    }
  }

  private void setBounds(long start, long end) throws IOException {
    Bounds next = new Bounds(identity(), start, end);
    next.overwrite(directory.resolve(BOUNDS));
    bounds = next;
  }

  /** What lies past the end in a segment that stays is hidden by the name of the next. */
  private void rollBack() throws IOException {
    appended = end();
    closeWriter();
    deleteUnwritten();
  }

  private void deleteUnwritten() throws IOException {
    while (!segments.isEmpty() && segments.lastKey() >= appended) {
      delete(segments.lastKey());
    }
  }

  private void deleteReleased() throws IOException {
    if (start() == appended) {
      closeWriter();
    }
    while (!segments.isEmpty()
        && Objects.requireNonNullElse(segments.higherKey(segments.firstKey()), appended)
            <= start()) {
      delete(segments.firstKey());
    }
  }

  private void delete(long segment) throws IOException {
    DurableFiles.delete(path(segment));
    segments.remove(segment);
  }

  private void measure(long segment) throws IOException {
    long bytes = 0;
    for (Path file : DurableFiles.list(path(segment), ".*")) {
      bytes += Files.size(file);
    }
    segments.put(segment, bytes);
  }

  private Path path(long segment) {
    return directory.resolve(String.format(Locale.ROOT, "%018d", segment));
  }

  private void closeWriter() throws IOException {
    try (SegmentWriter _ = writer) {
      writer = null;
    }
  }

  /** Forgets what is not synced. */
  @Override
  public synchronized void close() throws IOException {
    appended = end();
    closeWriter();
  }
}
