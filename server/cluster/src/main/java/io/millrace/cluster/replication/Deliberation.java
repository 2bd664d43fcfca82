package io.millrace.cluster.replication;

import io.millrace.catalog.TableOption;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.ErrorCode;
import io.millrace.replica.Mutations;
import io.millrace.replica.PartitionId;
import io.millrace.replica.UpdateCommand;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Slices;
import io.millrace.storage.merge.RunMerger;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The conditional updates of one round. One quorum read serves them all, and each is decided on
 * that with the mutations of those before it laid over. Reused.
 */
final class Deliberation implements AutoCloseable {
  private static final int KEPT_BYTES = 1024;

  /** Each decision merges what was read, so a round takes no more updates once it has this many. */
  private static final int MAX_ROWS = 256;

  private final Site site;
  private final Runnable onRead;
  private final List<Turn> turns = new ArrayList<>(1);
  private final QuorumRead rows;
  private final NativeBuffer changes;
  private int rowCount;

  /** The first update that needs the partition's first row. Others must need the same kind. */
  private @Nullable UpdateCommand seeker;

  /** That row's key, or null if there was none. */
  private byte @Nullable [] firstKey;

  private @Nullable RuntimeException failure;

  /** So many of the next updates get a round each, because together they had to read too much. */
  private int alone;

  Deliberation(Site site, Runnable onRead) {
    this.site = site;
    this.onRead = onRead;
    rows = new QuorumRead(site);
    changes = new NativeBuffer(site.allocator, 256);
  }

  /** Returns false if the update must wait for the next round. */
  boolean admit(Turn turn) {
    UpdateCommand update = updateOf(turn);
    boolean seeksOther =
        seeker != null && update.readsFirstRow() && update.firstRow() != seeker.firstRow();
    if (!turns.isEmpty() && (alone > 0 || rowCount >= MAX_ROWS || seeksOther)) {
      return false;
    }
    seeker = seeker == null && update.readsFirstRow() ? update : seeker;
    rowCount += update.slices().count();
    return turns.add(turn);
  }

  boolean isEmpty() {
    return turns.isEmpty();
  }

  void read(PartitionId partition, Consistency level) {
    long unread = -1;
    long deadlineNs = turns.getFirst().request.deadlineNs;
    for (Turn turn : turns) {
      unread &= updateOf(turn).unreadColumns();
      deadlineNs += Math.max(0, turn.request.deadlineNs - deadlineNs);
    }
    addSlices(rows.of(partition, unread, QuorumRead.Kept.ROWS));
    Countdown reads =
        new Countdown(
            cause -> {
              failure = cause;
              onRead.run();
            });
    if (seeker == null) {
      rows.start(null, level, deadlineNs, reads);
      return;
    }
    QuorumRead first = site.own(new QuorumRead(site));
    first.of(partition, unread, QuorumRead.Kept.ROWS).setAll();
    Countdown both =
        new Countdown(
            cause -> {
              addFirstRow(first.found);
              site.disown(first);
              reads.completed(cause);
            });
    first.start(seeker, level, deadlineNs, both.part());
    rows.start(null, level, deadlineNs, both);
  }

  /** Each slice of an update is one row, so two are either the same or apart. */
  private void addSlices(Slices all) {
    if (turns.size() == 1) {
      all.copyFrom(updateOf(turns.getFirst()).slices());
      return;
    }
    Set<byte[]> bounds = new TreeSet<>(Arrays::compareUnsigned);
    for (Turn turn : turns) {
      Slices own = updateOf(turn).slices();
      for (int i = 0; i < own.count(); i++) {
        bounds.add(Memory.toArray(own.start(i), own.startLength(i)));
        bounds.add(Memory.toArray(own.end(i), own.endLength(i)));
      }
    }
    all.clear();
    bounds.forEach(key -> Memory.copy(key, 0, all.addBound(key.length), key.length));
  }

  private void addFirstRow(NativeBuffer found) {
    long end = found.address() + found.length();
    for (long entry = found.address(); entry < end; entry += Entry.length(entry)) {
      firstKey = Entry.isRow(entry) ? Entry.copyKey(entry) : null;
    }
    merger().mergeInto(rows.found, found.address(), found.length());
  }

  /**
   * Decides as many as it can, and gives what they write as one mutation, or null.
   *
   * @param decided gets those that have their answers, to be told once the round has been logged
   * @param waiting gets back, at its front, those that need another round
   */
  byte @Nullable [] decide(Tenure tenure, List<Turn> decided, ArrayDeque<Turn> waiting) {
    alone = Math.max(0, alone - 1);
    int next = 0;
    if (failure != null && rows.isTooLarge() && turns.size() > 1) {
      alone = turns.size();
    } else if (failure != null) {
      for (; next < turns.size(); next++) {
        turns.get(next).end(errorFor(turns.get(next), failure));
      }
    } else {
      for (; next < turns.size() && (next == 0 || canFollow(updateOf(turns.get(next)))); next++) {
        Turn turn = turns.get(next);
        if (!site.isPast(turn.request.deadlineNs) && decide(turn, tenure)) {
          decided.add(turn);
        } else {
          turn.repeat();
        }
      }
    }
    for (int i = turns.size() - 1; i >= next; i--) {
      waiting.addFirst(turns.get(i));
    }
    byte[] mutation = changes.length() == 0 ? null : mutation(turns.getFirst().request.partition);
    clear();
    return mutation;
  }

  private RuntimeException errorFor(Turn turn, RuntimeException cause) {
    return cause instanceof CqlException error && error.code() == ErrorCode.READ_TIMEOUT
        ? turn.request.timeout(site)
        : cause;
  }

  /** Change capture must see each write, and an earlier write may have deleted the first row. */
  private boolean canFollow(UpdateCommand update) {
    if (changes.length() > 0
        && (changes.length() > maxBytes() / 8
            || (Boolean) update.table().options().get(TableOption.CDC))) {
      return false;
    }
    byte[] key = firstKey;
    if (key == null || !update.readsFirstRow()) {
      return true;
    }
    long end = rows.found.address() + rows.found.length();
    for (long entry = rows.found.address(); entry < end; entry += Entry.length(entry)) {
      if (Arrays.equals(key, Entry.copyKey(entry))) {
        return update.canBeFirst(entry, site.coordinator.replica());
      }
    }
    return false;
  }

  /** Returns false if its mutation does not fit beside the others. */
  private boolean decide(Turn turn, Tenure tenure) {
    turn.isSpent = true;

    Mutations result;
    try {
      UpdateCommand update = updateOf(turn);
      long wallMicros = site.scheduler.epochMicros();
      long clockMicros = tenure.nextMicros(update.clockMicros(wallMicros));
      result = rows.decide(update, clockMicros);
      if (update.floorMicros(wallMicros) > clockMicros) {
        var _ = tenure.nextMicros(update.floorMicros(wallMicros));
      }
    } catch (RuntimeException e) {
      turn.refuse(e);
      return true;
    }
    if (result.count() == 0) {
      return true;
    }
    int bytes = Mutations.length(result.first());
    if (bytes > maxBytes()) {
      turn.refuse(
          CqlException.invalid(
              "This conditional write of %d bytes is past the limit of %d bytes; split it"
                  .formatted(bytes, maxBytes())));
      return true;
    }
    // Merged rows can be longer than their parts: cells no longer share a timestamp.
    if (changes.length() > 0 && changes.length() + bytes > maxBytes() / 4) {
      return false;
    }
    long entries = Mutation.entries(result.first());
    merger().mergeInto(changes, entries, Mutations.entriesLength(result.first()));
    if (!turn.equals(turns.getLast())) {
      merger().mergeInto(rows.found, entries, Mutations.entriesLength(result.first()));
    }
    turn.wrote = true;
    return true;
  }

  private byte[] mutation(PartitionId partition) {
    NativeBuffer out = rows.found;
    out.clear();
    byte[] key = partition.key();
    Mutation.begin(out, partition.table(), partition.token(), key, 0, key.length);
    out.put(changes.address(), changes.length());
    return Memory.toArray(out.address(), out.length());
  }

  private long maxBytes() {
    return Math.min(Decision.MAX_BYTES, site.coordinator.replica().maxWriteBytes());
  }

  private RunMerger merger() {
    return site.coordinator.replica().merger();
  }

  private static UpdateCommand updateOf(Turn turn) {
    return Objects.requireNonNull(turn.update());
  }

  private void clear() {
    turns.clear();
    rows.forget();
    changes.reset(KEPT_BYTES);
    rowCount = 0;
    seeker = null;
    firstKey = null;
    failure = null;
  }

  @Override
  public void close() {
    rows.close();
    changes.close();
  }
}
