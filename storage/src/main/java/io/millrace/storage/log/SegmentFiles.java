package io.millrace.storage.log;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.stages.Allocator;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.DiskFile;
import io.millrace.storage.disk.FutureRequest;
import io.millrace.storage.disk.Futures;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log's directory: makes segments, keeps the full ones until they are released, and recycles
 * them. Overwriting a file needs no commit of the file system's journal, as growing one does.
 */
final class SegmentFiles {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);
  private static final int ZEROS_BYTES = 512 << 10;

  private record Retained(SegmentName name, long bytes) {}

  private final Disk disk;
  private final Allocator allocator;
  private final Path directory;
  private final long maxFree;
  private final SecureRandom salts = new SecureRandom();
  private final ArrayDeque<Retained> retained = new ArrayDeque<>();
  private final ArrayDeque<SegmentName> free = new ArrayDeque<>();
  private CompletableFuture<?> chores = completedFuture(true);
  private long nextSequence;

  SegmentFiles(Disk disk, Allocator allocator, Path directory, LogSettings settings) {
    this.disk = disk;
    this.allocator = allocator;
    this.directory = directory;
    this.maxFree = Math.ceilDiv(settings.spareBytes(), settings.segmentBytes());
  }

  /** Takes over the files that exist, and gives a position beyond them and beyond the floor. */
  CompletableFuture<Long> open(Replayed replayed, long floor) {
    return disk.createDirectories(directory)
        .thenCompose(_ -> disk.syncDirectory(directory))
        .thenCompose(_ -> SegmentName.list(disk, directory))
        .thenCompose(
            names -> {
              long last = SegmentName.sequenceOf(Math.max(floor, replayed.end()));
              CompletableFuture<?> ready = completedFuture(true);
              for (SegmentName name : names) {
                retained.add(
                    new Retained(name, replayed.segmentBytes().getOrDefault(name.sequence(), 0)));
                last = Math.max(last, name.sequence());
                if (name.sequence() == SegmentName.sequenceOf(replayed.end())
                    && name.salt() == replayed.salt()) {
                  ready = rewrite(name, replayed.lastBatch(), replayed.end());
                }
              }
              nextSequence = last + 1;
              return ready.thenApply(_ -> SegmentName.startOf(nextSequence));
            });
  }

  /**
   * The last batch may be readable and yet not durable, if its write was cut off or failed. The
   * next batch will vouch for it, so it is written again: a sync would not retry a failed write.
   */
  private CompletableFuture<Integer> rewrite(SegmentName name, long position, long end) {
    int offset = SegmentName.offsetOf(position);
    int bytes = (int) (end - position);
    return Futures.withBuffer(
        allocator,
        bytes,
        buffer ->
            Futures.withFile(
                disk,
                name.in(directory),
                Disk.Mode.SYNCHRONOUS,
                file ->
                    FutureRequest.read(file, offset, buffer.address(), bytes)
                        .thenCompose(
                            _ -> FutureRequest.write(file, offset, buffer.address(), bytes))));
  }

  /** Makes the next segment, of at least this size, under a durable name. One at a time. */
  CompletableFuture<Segment> prepare(int bytes) {
    SegmentName name = new SegmentName(nextSequence++, salts.nextLong());
    Path path = name.in(directory);
    SegmentName old = free.poll();
    CompletableFuture<?> named =
        old == null ? completedFuture(true) : disk.rename(old.in(directory), path);
    CompletableFuture<DiskFile> opened =
        named.thenCompose(_ -> disk.open(path, Disk.Mode.SYNCHRONOUS));
    return opened
        .thenCompose(
            file ->
                file.size()
                    .thenCompose(size -> fill(file, Disk.alignDown(size), bytes))
                    .thenApply(size -> new Segment(name, file, size)))
        .thenCompose(segment -> disk.syncDirectory(directory).thenApply(_ -> segment))
        .whenComplete(
            (_, failure) -> {
              if (failure != null) {
                // It holds no batch, and a disk that fails for days must not use up the numbers.
                nextSequence--;
                chore(Futures.ended(opened.thenCompose(DiskFile::close)));
                delete(name);
                if (old != null) {
                  delete(old);
                }
              }
            });
  }

  private CompletableFuture<Long> fill(DiskFile file, long size, int wanted) {
    return size >= wanted
        ? completedFuture(size)
        : Futures.withBuffer(allocator, ZEROS_BYTES, zeros -> fill(file, size, wanted, zeros));
  }

  private CompletableFuture<Long> fill(DiskFile file, long size, int wanted, BlockBuffer zeros) {
    int bytes = Math.clamp(wanted - size, 0, ZEROS_BYTES);
    return bytes == 0
        ? completedFuture(size)
        : FutureRequest.write(file, size, zeros.address(), bytes)
            .thenCompose(_ -> fill(file, size + bytes, wanted, zeros));
  }

  /** Closes a segment that takes no more batches. */
  void retire(Segment segment) {
    chore(segment.file.close());
    if (segment.offset > 0) {
      retained.add(new Retained(segment.name, segment.offset));
    } else {
      delete(segment.name);
    }
  }

  void release(long position) {
    while (!retained.isEmpty()
        && retained.element().name.sequence() < SegmentName.sequenceOf(position)) {
      SegmentName name = retained.remove().name;
      if (free.size() < maxFree) {
        free.add(name);
      } else {
        delete(name);
      }
    }
  }

  /** Gives the space of the released segments back to the file system. */
  void deleteFree() {
    free.forEach(this::delete);
    free.clear();
  }

  /** The bytes of batches from a position on, in the segments that were retired. */
  long bytesSince(long position) {
    long bytes = 0;
    for (Retained segment : retained) {
      bytes += Math.clamp(segment.name.position(segment.bytes) - position, 0, segment.bytes);
    }
    return bytes;
  }

  /** Completes when the files that were to be closed or deleted have been. */
  CompletableFuture<?> settled() {
    return chores;
  }

  private void delete(SegmentName name) {
    chore(disk.delete(name.in(directory)));
  }

  /** A file that is left behind does no harm, and the next start takes it over. */
  private void chore(CompletableFuture<Void> chore) {
    chores =
        CompletableFuture.allOf(
            chores,
            chore.exceptionally(
                failure -> {
                  LOG.warn("{}", DiskException.unwrap(failure).getMessage());
                  return null;
                }));
  }
}
