package io.millrace.storage.log;

import static java.util.Objects.requireNonNull;

import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import io.millrace.storage.StorageException;
import io.millrace.storage.Write;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.DiskRequest;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One shard's log: it makes records durable in batches, and says so in the order of their appends.
 *
 * <p>One batch is in flight while the next one fills. A batch is written only after the one before
 * it has ended, which {@link Replay} relies on. Each record has a position, and positions only
 * rise, also across restarts.
 *
 * <p>Only the shard's thread may call.
 */
public final class CommitLog {
  /** The type of a record that holds one mutation. Types run from 0 to 15. */
  public static final int MUTATION = 0;

  public static final int MAX_RECORD_BYTES = 16 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);

  /*
   * A write to the disk costs as much CPU as dozens of requests. So a batch that is past the size
   * of a light load, and still grows on every turn, is held until it is large or old.
   */
  private static final int HOLD_MIN_RECORDS = 8;
  private static final int HOLD_MAX_BYTES = 64 << 10;
  private static final long HOLD_MAX_NS = 500_000;

  /** After a pause, an empty batch vouches for the last one, so that damage to it is noticed. */
  private static final long SEAL_AFTER_NS = 250_000_000;

  /** Told once of each append, never from inside {@link #append}. It may append. */
  public interface Listener {
    void committed(Write write, long position);

    /** The record is not durable. It may still turn up in a replay. */
    void failed(Write write, StorageException failure);
  }

  private final Scheduler scheduler;
  private final Disk disk;
  private final Allocator allocator;
  private final LogSettings settings;
  private final Listener listener;
  private final DiskRequest request =
      new DiskRequest(DiskRequest.Priority.FOREGROUND) {
        @Override
        protected void onComplete(int bytes, @Nullable DiskException error) {
          written(error);
        }
      };
  private BatchBuffer filling;
  private BatchBuffer flying;
  private @Nullable SegmentSupply supply;
  private @Nullable Segment target;
  private @Nullable CompletableFuture<Void> closed;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private long position;
  private long durableEnd;
  private long fillingSinceNs;
  private int countAtLastTurn;
  private long batches;
  private boolean unsealed;
  private boolean sealDue;
  private boolean sealTimerSet;
  private boolean failing;

  /** Creates a log that takes records once it is {@linkplain #open open}. */
  public CommitLog(
      Scheduler scheduler,
      Disk disk,
      Allocator allocator,
      LogSettings settings,
      Listener listener) {
    this.scheduler = scheduler;
    this.disk = disk;
    this.allocator = allocator;
    this.settings = settings;
    this.listener = listener;
    this.filling = new BatchBuffer(allocator);
    this.flying = new BatchBuffer(allocator);
    scheduler.addFlusher(this::poll);
  }

  /**
   * Goes on from what is in the directory, which is made if it is missing. Its segments stay until
   * they are released. No space is needed until the first append.
   *
   * @param replayed what replaying this directory gave
   * @param floor new positions lie above it: the highest position that is recorded anywhere
   */
  public CompletableFuture<Void> open(Path directory, Replayed replayed, long floor) {
    SegmentFiles files = new SegmentFiles(disk, allocator, directory, settings);
    return files
        .open(replayed, floor)
        .thenAccept(
            start -> {
              position = start;
              durableEnd = replayed.end();
              supply =
                  new SegmentSupply(files, scheduler, settings.segmentBytes(), this::unavailable);
              if (!replayed.sealed()) {
                sealLater();
              }
            });
  }

  /** Whether a record of this size can be appended now. If not, room comes by itself. */
  public boolean hasRoom(int bytes) {
    return filling.hasRoom(bytes);
  }

  /** Copies a record into the next batch. The caller has checked {@link #hasRoom}. */
  public void append(int type, Write write) {
    int length = write.length();
    if (length > MAX_RECORD_BYTES || !hasRoom(length) || closed != null) {
      throw new IllegalStateException("the log cannot take a record of " + length + " bytes");
    }
    if (filling.count() == 0) {
      fillingSinceNs = scheduler.nowNs();
    }
    filling.add(type, write);
  }

  /** Records that were replayed or committed lie below this position, and all later ones do not. */
  public long position() {
    return position;
  }

  /** How many bytes a replay from this position would have to apply. */
  public long bytesSince(long from) {
    return requireNonNull(supply).bytesSince(from);
  }

  /** Gives up the records below a position. No later replay may start below it. */
  public void release(long upTo) {
    requireNonNull(supply).files.release(upTo);
  }

  /** Deletes the segments that wait to be recycled, for when something else needs the space. */
  public void deleteSpares() {
    requireNonNull(supply).files.deleteFree();
  }

  /** How many batches have been made durable. Any thread may call. */
  public long batches() {
    return batches;
  }

  /** Finishes the records that were appended, seals the log and frees its memory. */
  public CompletableFuture<Void> close() {
    if (closed == null) {
      closed =
          drained
              .thenCompose(_ -> supply == null ? drained : supply.close().thenRun(() -> {}))
              .thenRun(
                  () -> {
                    filling.close();
                    flying.close();
                  });
      scheduler.wake();
    }
    return closed;
  }

  private int poll() {
    int count = filling.count();
    boolean grew = count > countAtLastTurn;
    countAtLastTurn = count;
    if (request.isInFlight()) {
      scheduler.wishToYield();
      return 0;
    }
    if (count == 0 && !(unsealed && (sealDue || closed != null))) {
      return closed != null && drained.complete(null) ? 1 : 0;
    }
    boolean hold =
        grew
            && count >= HOLD_MIN_RECORDS
            && filling.size() < HOLD_MAX_BYTES
            && scheduler.nowNs() - fillingSinceNs < HOLD_MAX_NS;
    return hold || send() ? 1 : 0;
  }

  private boolean send() {
    Segment segment = requireNonNull(supply).segmentFor(filling.size());
    if (segment == null) {
      return false;
    }
    target = segment;
    swap();
    flying.write(segment, durableEnd, request);
    return true;
  }

  private void swap() {
    BatchBuffer full = filling;
    filling = flying;
    flying = full;
    countAtLastTurn = 0;
    sealDue = false;
  }

  private void written(@Nullable DiskException error) {
    if (error != null) {
      if (!error.isFull()) {
        requireNonNull(supply).abandon();
      }
      fail(error);
      return;
    }
    Segment segment = requireNonNull(target);
    long start = segment.position();
    segment.offset += flying.size();
    durableEnd = segment.position();
    batches++;
    unsealed = false;
    if (failing) {
      failing = false;
      LOG.info("The commit log takes writes again");
    }
    for (int i = 0; i < flying.count(); i++) {
      long record = start + flying.offset(i);
      position = record + 1;
      listener.committed(flying.take(i), record);
    }
    position = durableEnd;
    if (flying.count() > 0) {
      sealLater();
    }
    flying.clear();
  }

  /** With no segment nothing is in flight, and the batch that waits for one fails. */
  private void unavailable(Throwable cause) {
    swap();
    fail(cause);
  }

  /** The next append tries again, so the log recovers as soon as the disk does. */
  private void fail(Throwable cause) {
    String advice =
        DiskException.is(cause, DiskException.Kind.FULL)
            ? "The disk is full, and writes are refused until space is freed. "
            : "The commit log could not be written; check the disk. ";
    StorageException failure = new StorageException(advice + cause.getMessage(), cause);
    if (!failing) {
      failing = true;
      LOG.error("{}", failure.getMessage());
    }
    unsealed = false;
    for (int i = 0; i < flying.count(); i++) {
      listener.failed(flying.take(i), failure);
    }
    flying.clear();
  }

  private void sealLater() {
    unsealed = true;
    if (!sealTimerSet) {
      sealTimerSet = true;
      long seen = batches;
      scheduler.schedule(SEAL_AFTER_NS, () -> sealIfIdle(seen));
    }
  }

  private void sealIfIdle(long seenBatches) {
    sealTimerSet = false;
    if (batches == seenBatches) {
      sealDue = true;
    } else if (unsealed) {
      sealLater();
    }
  }
}
