package io.millrace.replica.view;

import io.millrace.catalog.Table;
import io.millrace.replica.Mutations;
import io.millrace.replica.PartitionId;
import io.millrace.replica.RowPart;
import io.millrace.replica.RowView;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.merge.RowMerger;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Piece;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares a view with its base, a row at a time, away from the shards. Rows come and go as
 * mutations that have one at most. For one thread at a time.
 */
public final class Projector implements AutoCloseable {
  private final Table view;
  private final Projection projection;
  private final RowKey baseKey;
  private final Allocator allocator = new Allocator();
  private final Mutations in = new Mutations(allocator);
  private final Mutations out = new Mutations(allocator);
  private final RowMerger merger = new RowMerger(allocator);
  private final RowView viewed = new RowView();
  private final Row held = new Row();
  private final Row due = new Row();

  public Projector(Table base, Table view, ViewFilters filters) {
    this.view = view;
    projection = new Projection(base, view, filters);
    baseKey = new RowKey(base);
  }

  /** Whether the view depends on a column of the base. Any thread may call. */
  public boolean reads(int column) {
    return projection.reads(column);
  }

  /** All cells of a base's row, if it came without some and the view can take it in parts. */
  public RowPart.@Nullable Cells cellsLeftOut(byte[] baseRow) {
    long mutation = load(List.of(baseRow)).getFirst();
    return projection.takesRowsInParts() && Row.hasOmissions(rowOf(mutation))
        ? RowPart.Cells.of(
            PartitionId.of(mutation), Entry.copyKey(rowOf(mutation)), 0, Piece.LAST_COLUMN)
        : null;
  }

  /** Whether a row came with all its cells. */
  public boolean isWhole(byte[] row) {
    long entry = rowOf(load(List.of(row)).getFirst());
    return entry == 0 || !Row.hasOmissions(entry);
  }

  /** What the view must hold for a row of the base. Throws {@link Misfit} if it cannot. */
  public List<byte[]> project(byte[] baseRow) {
    long mutation = load(List.of(baseRow)).getFirst();
    out.clear();
    if (rowOf(mutation) != 0) {
      projection.change(mutation, 0, rowOf(mutation), new RangeDeletion(), 0, out);
    }
    Misfit misfit = projection.takeMisfit();
    if (misfit != null) {
      throw misfit;
    }
    return results();
  }

  public RowPlace placeOf(byte[] row) {
    long mutation = load(List.of(row)).getFirst();
    return RowPlace.of(PartitionId.of(mutation), Entry.copyKey(rowOf(mutation)));
  }

  /** Where the base's row of a view's row is; null if that is not live, and so shows nothing. */
  public @Nullable RowPlace basePlaceOf(byte[] viewRow, long nowSeconds) {
    long mutation = load(List.of(viewRow)).getFirst();
    viewed.partition(
        view,
        nowSeconds,
        Mutation.token(mutation),
        Mutation.key(mutation),
        Mutation.keyLength(mutation),
        0);
    if (!viewed.row(rowOf(mutation), false)) {
      return null;
    }
    baseKey.set(viewed, held);
    return baseKey.place();
  }

  /** Whether merging a row into what a view has would change that. */
  public boolean adds(byte[] row, byte[] found) {
    List<Long> both = load(List.of(row, found));
    long had = rowOf(both.getLast());
    if (had == 0) {
      return true;
    }
    long merged = merger.merge(had, rowOf(both.getFirst()), Row.NO_TIMESTAMP);
    return held.wrap(merged).deletionTimestamp() != due.wrap(had).deletionTimestamp()
        || (held.hasMarker() && !hasSameMarker())
        || hasExtraCell(due.nextCell());
  }

  /**
   * Deletes, each at its own timestamp, what is live in a view's row though its base's row does not
   * give it, and adds what that does give.
   */
  public List<byte[]> correct(byte[] viewRow, byte[] baseRow, long nowSeconds) {
    List<byte[]> rows = new ArrayList<>(project(baseRow));
    List<byte[]> corrections = new ArrayList<>(rows);
    rows.addFirst(viewRow);
    List<Long> all = load(rows);
    boolean gated = held.wrap(rowOf(all.getFirst())).isGated();
    long expected = 0;
    try (RowMerger parts = new RowMerger(allocator)) {
      for (long part : all.subList(1, all.size())) {
        if (isSameRow(part, all.getFirst())) {
          expected =
              expected == 0 ? rowOf(part) : parts.merge(expected, rowOf(part), Row.NO_TIMESTAMP);
        }
      }
      retract(all.getFirst(), expected, nowSeconds);
    }
    if (out.count() == 0) {
      return List.of();
    }
    if (!gated) {
      copyDeletion(viewRow, baseRow);
    }
    corrections.addAll(results());
    return corrections;
  }

  /** Only the base's own deletion can beat a marker that has yet to expire. */
  private void copyDeletion(byte[] viewRow, byte[] baseRow) {
    List<Long> both = load(List.of(viewRow, baseRow));
    long found = both.getLast();
    RangeDeletion cover = new RangeDeletion();
    for (long entry = Mutation.entries(found);
        entry < found + Mutations.length(found);
        entry += Entry.length(entry)) {
      if (Entry.isBound(entry)) {
        cover.raiseTo(Bound.timestamp(entry, true), Bound.deletedAtSeconds(entry, true));
      } else {
        cover.raiseTo(due.wrap(entry).deletionTimestamp(), due.deletedAtSeconds());
      }
    }
    if (cover.exists()) {
      EntryWriter writer = beginLike(both.getFirst());
      writer.row(false, cover.timestamp(), 0, Row.NEVER);
      writer.deletion(cover.timestamp(), cover.seconds());
      writer.end();
      out.end();
    }
  }

  private EntryWriter beginLike(long mutation) {
    long entry = rowOf(mutation);
    byte[] key = PartitionId.of(mutation).key();
    EntryWriter writer = out.begin(view, Mutation.token(mutation), key, 0, key.length);
    writer.begin(Entry.key(entry), Entry.keyLength(entry));
    return writer;
  }

  private void retract(long mutation, long expected, long nowSeconds) {
    out.clear();
    long entry = rowOf(mutation);
    held.wrap(expected == 0 ? entry : merger.merge(entry, expected, Row.NO_TIMESTAMP));
    boolean moreDue = expected != 0 && due.wrap(expected).nextCell();
    boolean extra = held.hasLiveMarker(nowSeconds) && (expected == 0 || !hasSameMarker());
    EntryWriter writer = beginLike(mutation);
    // A marker has no tombstone, but one that has expired beats one of its timestamp that never
    // does.
    writer.row(extra, held.timestamp(), extra ? 1 : 0, extra ? nowSeconds : Row.NEVER);
    writer.copyExactKey(held);
    while (held.nextCell()) {
      moreDue = seekDue(moreDue);
      if (held.isLive(nowSeconds) && !(moreDue && isSameCell())) {
        writer.tombstone(held.column(), held.cellTimestamp(), nowSeconds);
        writer.endAs(held, 0);
        extra = true;
        if (held.isGate()) {
          break;
        }
      } else if (held.isGate()) {
        writer.copyCell(held, 0);
      }
    }
    writer.end();
    if (extra) {
      out.end();
    } else {
      out.cancel();
    }
  }

  private boolean hasExtraCell(boolean anyDue) {
    boolean moreDue = anyDue;
    while (held.nextCell()) {
      moreDue = seekDue(moreDue);
      if (!moreDue || !isSameCell()) {
        return true;
      }
    }
    return false;
  }

  /** Moves one row on to the cell that the other is at, or beyond. */
  private boolean seekDue(boolean anyDue) {
    boolean more = anyDue;
    while (more && RowMerger.compareCells(due, held) < 0) {
      more = due.nextCell();
    }
    return more;
  }

  private boolean isSameCell() {
    return RowMerger.compareCells(due, held) == 0 && RowMerger.reconcile(due, held) == 0;
  }

  private boolean hasSameMarker() {
    return due.hasMarker()
        && due.timestamp() == held.timestamp()
        && due.expirySeconds() == held.expirySeconds();
  }

  private static boolean isSameRow(long mutation, long other) {
    return PartitionId.of(mutation).equals(PartitionId.of(other))
        && Arrays.equals(Entry.copyKey(rowOf(mutation)), Entry.copyKey(rowOf(other)));
  }

  /** 0 if the mutation has no row. */
  private static long rowOf(long mutation) {
    for (long entry = Mutation.entries(mutation);
        entry < mutation + Mutations.length(mutation);
        entry += Entry.length(entry)) {
      if (Entry.isRow(entry)) {
        return entry;
      }
    }
    return 0;
  }

  private List<Long> load(List<byte[]> mutations) {
    in.clear();
    mutations.forEach(in::add);
    return in.addresses();
  }

  private List<byte[]> results() {
    return out.addresses().stream()
        .map(each -> Memory.toArray(each, Mutations.length(each)))
        .toList();
  }

  @Override
  public void close() {
    in.close();
    out.close();
    merger.close();
  }
}
