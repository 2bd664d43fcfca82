package io.millrace.query.write;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import io.millrace.query.run.Workspace;
import io.millrace.query.where.Combinations;
import io.millrace.query.where.Intervals;
import io.millrace.replica.ClusteringKey;
import io.millrace.replica.Mutations;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Row;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a statement into the mutations of one partition. Reusable; for one thread at a time. */
public final class MutationBuilder {
  private static final int MAX_TTL_SECONDS = 20 * 365 * 24 * 60 * 60;
  private static final long LAST_SECOND = 0xFFFF_FFFFL;

  private final Workspace workspace;
  private final IntConsumer sizeCheck;
  private final CellWriter cells;

  /** The check is given the size of the mutations as they grow, and throws to refuse them. */
  public MutationBuilder(Workspace workspace, IntConsumer sizeCheck) {
    this.workspace = workspace;
    this.cells = new CellWriter(workspace.cellValue());
    this.sizeCheck = sizeCheck;
  }

  /**
   * Adds the mutations of the partition whose key is in the workspace.
   *
   * @param rows the statement's clustering, bound
   * @param stored null unless the statement reads first
   */
  void build(
      WritePlan plan,
      Scope scope,
      long token,
      Combinations rows,
      long defaultTimestamp,
      @Nullable StoredRow stored,
      Mutations out) {
    long timestamp = plan.timestamp().get(scope, workspace, defaultTimestamp);
    if (timestamp == Row.NO_TIMESTAMP) {
      throw CqlException.invalid("Out of bound timestamp: it must be above " + Row.NO_TIMESTAMP);
    }
    int ttl = ttl(plan, scope);
    int layers = Math.max(1, Math.max(plan.staticLayers().length, plan.rowLayers().length));
    WireWriter key = workspace.partitionKey();
    forgetLists(stored);
    for (int layer = 0; layer < layers && rows.count() > 0; layer++) {
      EntryWriter entries = out.begin(plan.table(), token, key.array(), 0, key.length());
      cells.begin(entries, timestamp, ttl, scope.nowSeconds());
      if (layer < plan.staticLayers().length) {
        writeStatics(plan.staticLayers()[layer], scope, stored, entries);
      }
      if (!plan.namesRows()) {
        writeDeletion(plan, scope, rows, entries);
      } else if (layer == 0 || layer < plan.rowLayers().length) {
        for (int i = 0; i < rows.count(); i++, rows.advance()) {
          rows.toClustering(workspace.rowKey());
          writeRow(plan, layer, scope, stored, entries);
          sizeCheck.accept(out.length());
        }
      }
      out.end();
    }
    for (int i = 1; i < rows.count() && plan.staticsAccumulate(); i++) {
      forgetLists(stored);
      for (Change[] layer : plan.staticLayers()) {
        EntryWriter entries = out.begin(plan.table(), token, key.array(), 0, key.length());
        cells.begin(entries, timestamp, ttl, scope.nowSeconds());
        writeStatics(layer, scope, stored, entries);
        out.end();
        sizeCheck.accept(out.length());
      }
    }
    sizeCheck.accept(out.length());
  }

  private static void forgetLists(@Nullable StoredRow stored) {
    if (stored != null) {
      stored.startStatement();
    }
  }

  private int ttl(WritePlan plan, Scope scope) {
    long ttl =
        plan.ttl().isNull(scope, workspace)
            ? 0
            : plan.ttl().get(scope, workspace, plan.table().options().defaultTtl());
    if (ttl < 0) {
      throw CqlException.invalid("A TTL must be greater or equal to 0, but was " + ttl);
    }
    if (ttl > MAX_TTL_SECONDS || scope.nowSeconds() + ttl > LAST_SECOND) {
      throw CqlException.invalid(
          "ttl is too large. It is %d seconds, and the most is %d".formatted(ttl, MAX_TTL_SECONDS));
    }
    return (int) ttl;
  }

  private void writeStatics(
      Change[] changes, Scope scope, @Nullable StoredRow stored, EntryWriter entries) {
    entries.begin(0);
    cells.row(false);
    if (stored != null) {
      stored.moveToStatics();
    }
    for (Change change : changes) {
      cells.write(change, scope, stored);
    }
    entries.end();
  }

  private void writeRow(
      WritePlan plan, int layer, Scope scope, @Nullable StoredRow stored, EntryWriter entries) {
    ClusteringKey key = workspace.rowKey();
    key.copyTo(entries.begin(key.length()), Entry.ROW);
    if (plan.effect() == WritePlan.Effect.DELETE_ROWS) {
      cells.deletedRow();
    } else {
      cells.row(plan.effect() == WritePlan.Effect.INSERT);
    }
    key.writeExact(entries);
    if (layer < plan.rowLayers().length) {
      if (stored != null) {
        stored.moveTo(key.toArray(Entry.ROW));
      }
      for (Change change : plan.rowLayers()[layer]) {
        cells.write(change, scope, stored);
      }
    }
    entries.end();
  }

  private void writeDeletion(WritePlan plan, Scope scope, Combinations rows, EntryWriter entries) {
    if (plan.effect() == WritePlan.Effect.DELETE_PARTITION) {
      entries.begin(0);
      cells.deletedRow();
      entries.end();
    } else if (plan.effect() == WritePlan.Effect.DELETE_RANGE) {
      Intervals intervals = workspace.intervals();
      intervals.compute(Objects.requireNonNull(plan.where()), rows, scope);
      intervals.checkStorable();
      for (int i = 0; i < intervals.boundCount(); i++) {
        intervals.copyTo(i, entries.begin(intervals.length(i)));
        cells.bound(i % 2 == 0);
        entries.end();
      }
    }
  }
}
