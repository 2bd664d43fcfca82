package io.millrace.query.write;

import io.millrace.catalog.Table;
import io.millrace.protocol.wire.ArraySource;
import io.millrace.query.expression.Scope;
import io.millrace.query.run.Call;
import io.millrace.query.run.Workspace;
import io.millrace.query.where.Combinations;
import io.millrace.query.where.Comparison;
import io.millrace.replica.ClusteringKey;
import io.millrace.replica.Command;
import io.millrace.replica.Mutations;
import io.millrace.replica.PartitionId;
import io.millrace.replica.Snapshot;
import io.millrace.replica.UpdateCommand;
import io.millrace.stages.Allocator;
import io.millrace.storage.row.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The statements of a request that go to one partition, where some read first. It is bound on the
 * coordinator's shard and decides on the replica's, so it shares nothing with either.
 */
final class PartitionUpdate implements UpdateCommand.Decision {
  /** A statement with all that must be evaluated just once. */
  record Bound(WritePlan plan, int firstValue, Combinations rows, List<Comparison> tests) {
    /** The entry key of the row that its conditions are about; null for the static cells. */
    byte @Nullable [] conditionRow() {
      if (plan.effect() == WritePlan.Effect.STATICS) {
        return null;
      }
      ClusteringKey key = new ClusteringKey();
      rows.toClustering(key);
      return key.toArray(Entry.ROW);
    }
  }

  private final PartitionId partition;
  private final Scope scope;
  private final long timestampMicros;
  private final Workspace workspace = new Workspace(ArraySource.HEAP);
  private final MutationBuilder builder;
  private final List<Bound> statements = new ArrayList<>(1);
  private @Nullable Verdict verdict;
  private @Nullable Mutations divertedTo;

  PartitionUpdate(PartitionId partition, Scope scope, long timestampMicros, IntConsumer sizeCheck) {
    this.partition = partition;
    this.scope = scope.copy();
    this.timestampMicros = timestampMicros;
    this.builder = new MutationBuilder(workspace, sizeCheck);
    workspace.partitionKey().writeRaw(partition.key());
  }

  /** Returns roughly the memory that the keys of its rows take. */
  long add(WritePlan plan, int firstValue) {
    scope.setFirstValue(firstValue);
    Combinations rows = new Combinations();
    rows.bind(plan.clustering(), scope);
    statements.add(new Bound(plan, firstValue, rows, plan.conditions().bind(scope)));
    return 2 * rows.bytesOfAll();
  }

  /** Makes the update conditional: it writes only if the verdict is yes. */
  Verdict judge(boolean batch, Call call) {
    verdict = new Verdict(statements, batch, call);
    return verdict;
  }

  /** Makes the update write nothing, and leave its mutations there instead. */
  void divertTo(Mutations mutations) {
    divertedTo = mutations;
  }

  UpdateCommand toCommand(Allocator allocator, Consumer<Command> listener) {
    Table table = statements.getFirst().plan.table();
    UpdateCommand command =
        new UpdateCommand(allocator, table, partition, scope.nowSeconds(), this, listener);
    Set<byte[]> rows = new TreeSet<>(Arrays::compareUnsigned);
    for (Bound statement : statements) {
      // A conditional batch reads all its rows, so that its timestamp is above theirs.
      boolean reads =
          (statement.plan.readsFirst() || verdict != null)
              && statement.plan.effect() != WritePlan.Effect.STATICS;
      if (reads
          && statement.rows.count() > 0
          && statement.plan.clustering().columnCount() == table.clustering().size()) {
        for (int i = 0; i < statement.rows.count(); i++, statement.rows.advance()) {
          statement.rows.toClustering(workspace.rowKey());
          rows.add(workspace.rowKey().toArray(Entry.ROW));
        }
      }
    }
    if (verdict != null) {
      command.alsoRead(verdict.firstRow());
    }
    workspace.intervals().setRows(rows);
    workspace.intervals().copyTo(command.slices());
    return command;
  }

  /** Builds all that needs no read, so that bad values are found before anything is written. */
  int rehearse(Mutations scrap) {
    build(timestampMicros, null, scrap);
    int bytes = scrap.length();
    scrap.clear();
    return bytes;
  }

  @Override
  public boolean reads(int columnId) {
    if (verdict != null && verdict.mayShowWholeRows()) {
      return true;
    }
    for (Bound statement : statements) {
      if (statement.plan.reads().get(columnId)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long requestMicros() {
    for (Bound statement : statements) {
      // Rows that it deletes unread may be newer than its client's clock.
      if (statement.plan.deletesStretch() && !statement.plan.table().clustering().isEmpty()) {
        return Long.MAX_VALUE;
      }
    }
    return timestampMicros;
  }

  @Override
  public void decide(Snapshot current, Mutations out) {
    scope.setRow(current.view());
    if (verdict == null || verdict.reach(current, scope)) {
      boolean ordered = verdict != null || statements.getFirst().plan.table().isCounter();
      build(
          ordered ? current.timestampMicros() : timestampMicros,
          new StoredRow(current, scope),
          divertedTo == null ? out : divertedTo);
    }
  }

  private void build(long timestamp, @Nullable StoredRow stored, Mutations out) {
    for (Bound statement : statements) {
      scope.setFirstValue(statement.firstValue);
      // As in Cassandra, a conditional batch can clear a partition or a range and fill it again.
      boolean earlier = verdict != null && statement.plan.deletesStretch();
      builder.build(
          statement.plan,
          scope,
          partition.token(),
          statement.rows,
          earlier ? timestamp - 1 : timestamp,
          stored,
          out);
    }
  }
}
