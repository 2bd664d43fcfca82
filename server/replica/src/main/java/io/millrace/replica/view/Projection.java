package io.millrace.replica.view;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.catalog.View;
import io.millrace.replica.Mutations;
import io.millrace.replica.RowView;
import io.millrace.storage.log.CommitLog;
import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of a base into mutations of one view. For one thread at a time.
 *
 * <p>A view's row is its base's row, with the same column ids, timestamps, expiries and tombstones,
 * so its versions merge as the base's do, in any order and however often. If the view's key has a
 * cell of the base, the row has one of the {@link Gates} for it. If not, the row lives as long as
 * the base's, so the cells that the view leaves out are there too, without their values.
 */
final class Projection {
  /** A larger row is written in parts. */
  private static final int PART_BYTES = 1 << 20;

  /** Leaves room in one write for the longest keys. */
  private static final int MAX_CELL_BYTES = CommitLog.MAX_RECORD_BYTES - (1 << 20);

  private static final int NO_CELL = -1;

  private final Table base;
  private final Table view;
  private final boolean allColumns;
  private final Predicate<RowView> filter;
  private final int keyCell;
  private final RowKey oldKey;
  private final RowKey newKey;
  private final RowView source = new RowView();
  private final Row oldCell = new Row();
  private final Row newCell = new Row();
  private final Row row = new Row();
  private final RangeDeletion deletion = new RangeDeletion();
  private @Nullable Misfit misfit;

  Projection(Table base, Table view, ViewFilters filters) {
    View definition = Objects.requireNonNull(view.view());
    this.base = base;
    this.view = view;
    allColumns = definition.allColumns();
    filter = filters.of(base, definition);
    keyCell =
        view.columns().stream()
            .filter(Column::isPrimaryKey)
            .mapToInt(Column::id)
            .filter(id -> !base.columns().get(base.indexOf(id)).isPrimaryKey())
            .findAny()
            .orElse(NO_CELL);
    oldKey = new RowKey(view);
    newKey = new RowKey(view);
  }

  /** A gated row is stored whole, so it is held to what a read can gather. Others have any size. */
  boolean takesRowsInParts() {
    return keyCell == NO_CELL;
  }

  /** Whether the view depends on a column of the base. Any thread may call. */
  boolean reads(int column) {
    return keyCell == NO_CELL || column == keyCell || selects(column);
  }

  /** A peer can send a column that this node has yet to hear of. */
  private boolean selects(int column) {
    return view.indexOf(column) >= 0 || (allColumns && column >= view.columnIdLimit());
  }

  /** Whether a row of a mutation can make a difference to the view. */
  boolean isAffectedBy(long entry) {
    boolean affected =
        keyCell == NO_CELL || row.wrap(entry).deletionTimestamp() != Row.NO_TIMESTAMP;
    while (!affected && row.nextCell()) {
      affected = reads(row.column());
    }
    return affected;
  }

  /** Says why a row was left out, if one was since the last call. */
  @Nullable Misfit takeMisfit() {
    Misfit reason = misfit;
    misfit = null;
    return reason;
  }

  /** Looks only whether a row of a mutation would fit, as far as that alone can tell. */
  void checkFit(long mutation, long entry) {
    if (!isOnlyDeletion(entry) && passes(mutation, entry)) {
      locate(entry, newCell, newKey, true);
      misfit = Entry.length(entry) > MAX_CELL_BYTES ? tooLarge() : misfit;
    }
  }

  private boolean isOnlyDeletion(long entry) {
    return !row.wrap(entry).hasMarker() && !row.nextCell();
  }

  /**
   * Adds what takes the view from one state of a row to the next.
   *
   * @param mutation says which partition the row is of
   * @param before 0 if there was no such row
   * @param after 0 if nothing is left of it
   * @param cover the deletion of a range or of the partition that covers it now
   */
  void change(
      long mutation, long before, long after, RangeDeletion cover, long nowSeconds, Mutations out) {
    if (!passes(mutation, after == 0 ? before : after)) {
      return;
    }
    boolean wasIn = before != 0 && locate(before, oldCell, oldKey, false);
    boolean isIn = after != 0 && locate(after, newCell, newKey, true);
    deletion.set(cover);
    if (after != 0) {
      deletion.raiseTo(row.wrap(after).deletionTimestamp(), row.deletedAtSeconds());
    }
    if (wasIn && !(isIn && oldKey.isSameAs(newKey))) {
      leave(before, after, nowSeconds, out);
    }
    if (isIn) {
      put(after, out);
    }
  }

  private boolean passes(long mutation, long entry) {
    source.partition(
        base, 0, Mutation.token(mutation), Mutation.key(mutation), Mutation.keyLength(mutation), 0);
    source.row(entry, false);
    return filter.test(source);
  }

  /** Works out a row's key in the view, and returns whether it has one. */
  private boolean locate(long entry, Row cell, RowKey key, boolean mustFit) {
    if (keyCell != NO_CELL && (!findKeyCell(entry, cell) || cell.isTombstone())) {
      return false;
    }
    source.row(entry, false);
    key.set(source, cell);
    if (mustFit && !key.fits()) {
      misfit =
          misfit(
              "in %s would have a key past the limit of %d bytes in the view %s; shorten or delete it"
                  .formatted(base, Mutation.MAX_KEY_BYTES, view));
    }
    return key.fits();
  }

  private boolean findKeyCell(long entry, Row cell) {
    for (cell.wrap(entry); cell.nextCell() && cell.column() <= keyCell; ) {
      if (cell.column() == keyCell) {
        misfit = cell.isOmitted() ? tooLarge() : misfit;
        return !cell.isOmitted() && !isDropped(cell);
      }
    }
    return false;
  }

  private boolean isDropped(Row cell) {
    int column = cell.column();
    return column < base.columnIdLimit()
        && (base.indexOf(column) < 0 || cell.cellTimestamp() <= base.hiddenThroughMicros(column));
  }

  private void leave(long before, long after, long nowSeconds, Mutations out) {
    EntryWriter writer = oldKey.begin(out);
    if (keyCell == NO_CELL) {
      // A row that stays has changed only its spelling, as from 1.0 to 1.00, which has another
      // token.
      long timestamp = after == 0 ? deletion.timestamp() : newestTimestamp(before);
      writer.row(false, timestamp, 0, Row.NEVER);
      writer.deletion(timestamp, after == 0 ? deletion.seconds() : nowSeconds);
      oldKey.writeExact(writer);
    } else {
      boolean hasCell = after != 0 && findKeyCell(after, newCell);
      long timestamp = hasCell ? newCell.cellTimestamp() : deletion.timestamp();
      writer.row(false, timestamp, 0, Row.NEVER);
      if (hasCell && !newCell.isTombstone()) {
        Gates.replaced(writer, oldCell, newCell, nowSeconds);
      } else {
        Gates.deleted(writer, timestamp, nowSeconds);
      }
    }
    writer.end();
    out.end();
  }

  private long newestTimestamp(long entry) {
    long newest = row.wrap(entry).timestamp();
    while (row.nextCell()) {
      newest = Math.max(newest, row.cellTimestamp());
    }
    return newest;
  }

  private void put(long entry, Mutations out) {
    row.wrap(entry);
    EntryWriter writer = beginPart(out);
    int cellsAt = out.length();
    int omitted = NO_CELL;
    boolean empty = keyCell == NO_CELL && !row.hasMarker() && !deletion.exists();
    while (row.nextCell()) {
      if (row.column() == keyCell || !reads(row.column()) || isDropped(row)) {
        continue;
      }
      int valueLength = selects(row.column()) ? row.valueLength() : 0;
      if (row.isOmitted() && takesRowsInParts()) {
        // Such a row never moves, so the view has what the stand-in is for, or a build brings it.
        continue;
      }
      if (row.isOmitted() || row.pathLength() + valueLength > MAX_CELL_BYTES) {
        misfit = tooLarge();
        omitted = row.column();
      }
      if (row.column() == omitted && !row.isTombstone()) {
        continue;
      }
      if (out.length() > cellsAt && out.length() - cellsAt + valueLength > PART_BYTES) {
        writer.end();
        out.end();
        writer = beginPart(out);
        cellsAt = out.length();
      }
      writer.copyCell(row, valueLength);
      empty = false;
    }
    writer.end();
    if (empty) {
      out.cancel();
    } else {
      out.end();
    }
  }

  private Misfit tooLarge() {
    return misfit(
        "in %s is too large for the view %s; delete its largest column".formatted(base, view));
  }

  private Misfit misfit(String reason) {
    return new Misfit(view.id(), source.token(), reason);
  }

  private EntryWriter beginPart(Mutations out) {
    EntryWriter writer = newKey.begin(out);
    if (keyCell == NO_CELL) {
      writer.row(row.hasMarker(), row.timestamp(), row.ttl(), row.expirySeconds());
    } else {
      writer.row(false, newCell.cellTimestamp(), 0, Row.NEVER);
    }
    if (deletion.exists()) {
      writer.deletion(deletion.timestamp(), deletion.seconds());
    }
    newKey.writeExact(writer);
    if (keyCell != NO_CELL) {
      Gates.open(writer, newCell);
    }
    return writer;
  }
}
