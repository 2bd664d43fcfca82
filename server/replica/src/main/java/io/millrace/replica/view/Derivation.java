package io.millrace.replica.view;

import io.millrace.replica.Mutations;
import io.millrace.stages.Memory;
import io.millrace.storage.Read;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a mutation of a base does to its views. It walks the mutation beside the stored
 * rows that it touches, a page at a time, so that deleting a huge partition takes no more memory
 * than any other write. The partition must not change meanwhile.
 */
final class Derivation implements Visitor, AutoCloseable {
  private static final int PAGE_BYTES = 64 << 10;
  private static final byte[] START = {};

  private final ShardViews shard;
  private final List<Projection> projections;
  private final long mutation;
  private final long end;
  private final boolean resumed;
  private final Mutations out;
  private final Consumer<@Nullable StorageException> listener;
  private final Read read;
  private final Row head = new Row();

  // What deletes the row in hand: in the mutation, and in the store.
  private final RangeDeletion newPartition = new RangeDeletion();
  private final RangeDeletion newRange = new RangeDeletion();
  private final RangeDeletion oldPartition = new RangeDeletion();
  private final RangeDeletion oldRange = new RangeDeletion();
  private final RangeDeletion cover = new RangeDeletion();

  /** The mutation's first entry that has not been dealt with. */
  private long next;

  /** The key of the last row that has. */
  private byte[] reached = START;

  private boolean full;

  /** The read was given up, since the store already has the deletion of the partition. */
  private boolean tooWide;

  private final Map<Integer, Misfit> misfits = new HashMap<>();

  /** The listener is told at the end of each page, whose mutations are then in {@code out}. */
  Derivation(
      ShardViews shard,
      List<Projection> projections,
      long mutation,
      boolean resumed,
      Mutations out,
      Consumer<@Nullable StorageException> listener) {
    this.shard = shard;
    this.projections = projections;
    this.mutation = mutation;
    this.end = mutation + Mutations.length(mutation);
    this.out = out;
    this.resumed = resumed;
    this.listener = listener;
    read = new Read(shard.allocator, this);
    rewind();
  }

  void rewind() {
    next = Mutation.entries(mutation);
    reached = START;
    tooWide = false;
    newRange.clear();
    if (next < end && Entry.isHead(next)) {
      newPartition.set(head.wrap(next).deletionTimestamp(), head.deletedAtSeconds());
      next += Entry.length(next);
    }
    if (newPartition.exists()) {
      read.slices().setAll();
    } else {
      chooseSlices();
    }
  }

  /** One for each deleted range, and for each row outside those. */
  private void chooseSlices() {
    List<byte[]> bounds = new ArrayList<>();
    for (long entry = next; entry < end; entry += Entry.length(entry)) {
      boolean inRange = bounds.size() % 2 == 1;
      if (Entry.isBound(entry)) {
        if (!inRange || Bound.timestamp(entry, true) == Row.NO_TIMESTAMP) {
          addBound(bounds, Entry.copyKey(entry));
        }
      } else if (!inRange && isWanted(entry)) {
        addBound(bounds, RowPlace.bound(Entry.copyKey(entry), Entry.BEFORE));
        addBound(bounds, RowPlace.bound(Entry.copyKey(entry), Entry.AFTER));
      }
    }
    read.slices().clear();
    bounds.forEach(key -> Memory.copy(key, 0, read.slices().addBound(key.length), key.length));
  }

  /** Slices that touch become one. */
  private static void addBound(List<byte[]> bounds, byte[] key) {
    if (!bounds.isEmpty() && Arrays.equals(bounds.getLast(), key)) {
      bounds.removeLast();
    } else {
      bounds.add(key);
    }
  }

  private boolean isWanted(long entry) {
    return projections.stream().anyMatch(each -> each.isAffectedBy(entry));
  }

  void readPage() {
    out.clear();
    full = false;
    if (read.slices().count() == 0) {
      listener.accept(null);
      return;
    }
    oldPartition.clear();
    oldRange.clear();
    read.partition(Mutation.table(mutation), Mutation.token(mutation), false);
    read.key().put(Mutation.key(mutation), Mutation.keyLength(mutation));
    read.afterEntry().put(reached, 0, reached.length);
    shard.store.read(read);
  }

  boolean hasMore() {
    return full;
  }

  /** One for each view that a row could not go into. They are told once. */
  List<Misfit> takeMisfits() {
    List<Misfit> all = List.copyOf(misfits.values());
    misfits.clear();
    return all;
  }

  @Override
  public Keep keep(Row cell) {
    return projections.stream().anyMatch(each -> each.reads(cell.column()))
        ? Keep.CELL
        : Keep.NOTHING;
  }

  @Override
  public void startPartition(long token, long key, int keyLength) {}

  @Override
  public void enterSlice(long key, int keyLength, long deletionTimestamp, long deletedAtSeconds) {
    advance(key, keyLength, 0);
    oldRange.set(deletionTimestamp, deletedAtSeconds);
  }

  @Override
  public void leaveSlice(long key, int keyLength) {
    advance(key, keyLength, 0);
    oldRange.clear();
  }

  @Override
  public Next entry(long entry) {
    if (Entry.isHead(entry)) {
      oldPartition.set(head.wrap(entry).deletionTimestamp(), head.deletedAtSeconds());
      // Repair and streaming repeat a partition's deletion with each page of its rows.
      tooWide = newPartition.exists() && newPartition.timestamp() <= oldPartition.timestamp();
      full |= tooWide;
      return tooWide ? Next.STOP : Next.CONTINUE;
    }
    advance(Entry.key(entry), Entry.keyLength(entry), -1);
    full |= Entry.length(entry) > PAGE_BYTES && !shard.hasRoom();
    if (Entry.isBound(entry)) {
      oldRange.setSide(entry, true);
    } else if (!full) {
      boolean paired =
          next < end && Entry.compare(next, Entry.key(entry), Entry.keyLength(entry)) == 0;
      derive(entry, paired ? take() : 0);
    }
    return full ? Next.STOP : Next.CONTINUE;
  }

  /** Deals with the mutation's entries that compare with a key as {@code limit} or less. */
  private void advance(long key, int keyLength, int limit) {
    while (!full && next < end && Integer.signum(Entry.compare(next, key, keyLength)) <= limit) {
      step();
    }
  }

  /** The store has no row with the key of the next entry, or none that the views depend on. */
  private void step() {
    long entry = take();
    if (Entry.isBound(entry)) {
      newRange.setSide(entry, true);
    } else {
      derive(0, entry);
    }
  }

  private long take() {
    long entry = next;
    next += Entry.length(entry);
    return entry;
  }

  /** Either may be 0. */
  private void derive(long stored, long written) {
    boolean deletes = newPartition.exists() || newRange.exists();
    cover.set(newPartition);
    cover.raiseTo(newRange);
    cover.raiseTo(oldPartition);
    cover.raiseTo(oldRange);
    long either = stored == 0 ? written : stored;
    long after =
        stored == 0 || written == 0
            ? shard.rows.shadow(either, cover.timestamp())
            : shard.rows.merge(stored, written, cover.timestamp());
    boolean changed = !isSame(stored, after);
    for (Projection projection : projections) {
      boolean affected = written != 0 && projection.isAffectedBy(written);
      if (changed && (deletes || affected)) {
        projection.change(mutation, stored, after, cover, shard.nowSeconds(), out);
      }
      if (resumed && affected) {
        projection.change(mutation, written, after, cover, shard.nowSeconds(), out);
      }
      Misfit misfit = projection.takeMisfit();
      if (misfit != null) {
        misfits.put(misfit.view(), misfit);
      }
    }
    reached = Entry.copyKey(either);
    full = out.length() >= PAGE_BYTES;
  }

  private static boolean isSame(long a, long b) {
    return a == b || (a != 0 && b != 0 && Memory.equal(a, Entry.length(a), b, Entry.length(b)));
  }

  @Override
  public Next endPartition() {
    return Next.CONTINUE;
  }

  @Override
  public void finished(@Nullable StorageException failure) {
    if (tooWide && failure == null) {
      tooWide = false;
      newPartition.clear();
      chooseSlices();
      shard.store.later(this::readPage);
      return;
    }
    while (failure == null && !full && next < end) {
      step();
    }
    // The store is not done with the read until this returns, and the listener may free it.
    shard.store.later(() -> listener.accept(failure));
  }

  @Override
  public void close() {
    read.close();
  }
}
