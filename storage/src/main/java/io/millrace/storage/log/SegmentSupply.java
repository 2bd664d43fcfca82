package io.millrace.storage.log;

import io.millrace.stages.Scheduler;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which segment the next batch goes to, and has the one after it made in time.
 *
 * <p>A write never waits for zeros to be written: until the next segment is ready, the present one
 * grows. So the first segment starts empty, and each later one is twice as large, up to a limit.
 */
final class SegmentSupply {
  private static final int FIRST_BYTES = 1 << 20;

  /** Keeps offsets within an int, when no next segment can be made. */
  private static final int MAX_OFFSET = 1 << 30;

  private static final long RETRY_NS = 1_000_000_000;

  final SegmentFiles files;
  private final Scheduler scheduler;
  private final int maxBytes;
  private final Consumer<Throwable> onUnavailable;
  private @Nullable Segment current;
  private @Nullable Segment next;
  private CompletableFuture<?> preparing = CompletableFuture.completedFuture(true);
  private int nextBytes;
  private long retryNs;

  /**
   * Creates a supply that has no segment yet.
   *
   * @param onUnavailable told when there is no segment, and an attempt to make one has failed
   */
  SegmentSupply(
      SegmentFiles files, Scheduler scheduler, int maxBytes, Consumer<Throwable> onUnavailable) {
    this.files = files;
    this.scheduler = scheduler;
    this.maxBytes = maxBytes;
    this.onUnavailable = onUnavailable;
    this.nextBytes = Math.min(FIRST_BYTES, maxBytes);
    this.retryNs = scheduler.nowNs();
  }

  /** The segment for a batch of this size, or null while one is being made. */
  @Nullable Segment segmentFor(int bytes) {
    Segment segment = current;
    if (segment != null
        && segment.offset > 0
        && segment.offset + bytes > (next == null ? MAX_OFFSET : segment.size)) {
      retireCurrent();
    }
    if (current == null) {
      current = next;
      next = null;
    }
    if (next == null && preparing.isDone()) {
      if (current == null) {
        prepare(0);
      } else if (current.offset + bytes > current.size / 4 && scheduler.nowNs() - retryNs >= 0) {
        prepare(nextBytes);
        nextBytes = Math.min(2 * nextBytes, maxBytes);
      }
    }
    return current;
  }

  private void prepare(int bytes) {
    preparing =
        files
            .prepare(bytes)
            .whenComplete(
                (segment, failure) -> {
                  next = segment;
                  if (failure != null) {
                    backOff();
                    if (current == null) {
                      onUnavailable.accept(DiskException.unwrap(failure));
                    }
                  }
                });
  }

  /** Leaves a segment in which a write has failed: the medium may be bad there. */
  void abandon() {
    retireCurrent();
    backOff();
  }

  /** Space may be short, and is better spent on records than on zeros. */
  private void backOff() {
    retryNs = scheduler.nowNs() + RETRY_NS;
    nextBytes = Math.min(FIRST_BYTES, maxBytes);
  }

  private void retireCurrent() {
    if (current != null) {
      files.retire(current);
      current = null;
    }
  }

  long bytesSince(long position) {
    return files.bytesSince(position)
        + (current == null ? 0 : Math.clamp(current.position() - position, 0, current.offset));
  }

  CompletableFuture<?> close() {
    return Futures.ended(preparing)
        .thenCompose(
            _ -> {
              retireCurrent();
              if (next != null) {
                files.retire(next);
              }
              return files.settled();
            });
  }
}
