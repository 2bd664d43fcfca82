package io.millrace.query.write;

import io.millrace.cluster.Operation;
import io.millrace.cluster.Placement;
import io.millrace.cluster.Shortfall;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.WriteType;
import io.millrace.protocol.cql.Statement;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.Results;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import io.millrace.query.run.Call;
import io.millrace.query.run.NoRoom;
import io.millrace.query.run.Parameter;
import io.millrace.query.run.ShardContext;
import io.millrace.query.run.Workspace;
import io.millrace.query.where.Combinations;
import io.millrace.replica.LogBatchCommand;
import io.millrace.replica.Mutations;
import io.millrace.replica.WriteCommand;
import io.millrace.storage.StorageException;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs one call's writes. Reused.
 *
 * <pre>
 * plain                   build mutations ---------------------> write
 * logged batch            build mutations ----> log as one ----> write, until all succeed
 * reads first             update the partition, or each with counters, in its turn
 * lists in many of them   read each partition, then go on as above
 * </pre>
 */
public final class Writer implements Operation.Listener, AutoCloseable {
  /** The most that a batch may hold if it spans partitions. */
  public static final int MAX_BATCH_BYTES = 256 << 10;

  /** Above this such a batch draws a warning, so that one that grows is noticed in time. */
  private static final int LARGE_BATCH_BYTES = MAX_BATCH_BYTES / 4;

  private static final int COMMAND_BYTES = 80;
  private static final int KEPT_COMMANDS = 16;
  private static final long RETRY_NS = 1_000_000_000;

  private final Call call;
  private final Scope scope;
  private final ShardContext shard;
  private final MutationBuilder builder;
  private final Operation operation;
  private final Mutations mutations;
  private final ArrayList<WriteCommand> commands = new ArrayList<>(1);
  private @Nullable Updates updates;
  private @Nullable LogBatchCommand record;
  private boolean recordIsDurable;
  private int spanningBytes;
  private WriteType type = WriteType.SIMPLE;

  /** The builder is the shard's. */
  public Writer(Call call, ShardContext shard, MutationBuilder builder) {
    this.call = call;
    this.scope = call.scope();
    this.shard = shard;
    this.builder = builder;
    this.operation = new Operation(shard.coordinator(), this);
    this.mutations = new Mutations(shard.allocator());
  }

  /** Starts; or throws, having started nothing. */
  public void run(WritePlan plan) {
    begin(plan.placement(), plan.timeout(), WriteType.SIMPLE);
    if (plan.readsFirst()) {
      update(List.of(new BatchPlan.Member(plan, 0)), null, defaultTimestamp());
      return;
    }
    build(plan, Row.NO_TIMESTAMP);
    prepare();
    write();
  }

  /** Starts; or throws, having started nothing. */
  public void run(BatchPlan batch) {
    Consistency level = scope.options().consistency();
    Placement placement = new Placement(1, 1);
    boolean readsFirst = false;
    for (BatchPlan.Member member : batch.members()) {
      placement = placement.unavailable(level) == null ? member.plan().placement() : placement;
      readsFirst |= member.plan().readsFirst();
    }
    boolean logged = batch.kind() == Statement.Batch.Kind.LOGGED;
    begin(placement, batch.timeout(), logged ? WriteType.BATCH : WriteType.UNLOGGED_BATCH);
    long timestamp = batch.timestamp().get(scope, shard.workspace(), defaultTimestamp());
    if (readsFirst) {
      update(batch.members(), batch, timestamp);
      return;
    }
    for (BatchPlan.Member member : batch.members()) {
      scope.setFirstValue(member.firstValue());
      build(member.plan(), timestamp);
    }
    writeBatch();
  }

  private void begin(Placement placement, Parameter timeout, WriteType writeType) {
    Consistency level = scope.options().consistency();
    if (level.isSerial()) {
      throw CqlException.invalid(
          level + " is for the serial consistency level of conditional updates, not for writes");
    }
    mutations.clear();
    type = writeType;
    operation.traceIn(call.trace());
    spanningBytes = 0;
    operation.require(placement, level, timeout.deadlineNs(call, shard));
  }

  private long defaultTimestamp() {
    QueryOptions options = scope.options();
    return options.hasTimestamp()
        ? options.timestampMicros()
        : shard.timestamps().next(scope.nowMicros());
  }

  /** A lone statement has no timestamp yet: that can depend on its partition. */
  private void build(WritePlan plan, long batchTimestamp) {
    Workspace workspace = shard.workspace();
    Combinations partitions = workspace.partitions();
    WireWriter key = workspace.partitionKey();
    partitions.bind(plan.partition(), scope);
    workspace.rows().bind(plan.clustering(), scope);
    if (plan.effect() == WritePlan.Effect.DELETE_RANGE) {
      call.hold(workspace.rows().bytesOfAll());
    }
    if (partitions.count() > 1) {
      call.hold((long) COMMAND_BYTES * partitions.count());
    }
    long timestamp = batchTimestamp;
    for (int i = 0; i < partitions.count(); i++, partitions.advance()) {
      partitions.toPartitionKey(plan.table(), key);
      long token = Murmur3.token(key.array(), 0, key.length());
      if (timestamp == Row.NO_TIMESTAMP) {
        timestamp =
            partitions.count() > 1 || scope.options().hasTimestamp()
                ? defaultTimestamp()
                : shard.timestamps().next(token, scope.nowMicros());
      }
      builder.build(plan, scope, token, workspace.rows(), timestamp, null, mutations);
    }
  }

  private void update(List<BatchPlan.Member> members, @Nullable BatchPlan batch, long timestamp) {
    Updates bound = new Updates(shard, call, members, batch != null, timestamp);
    boolean many = bound.partitionCount() > 1;
    if (many) {
      call.hold(bound.rehearse(mutations));
    }
    if (bound.verdict() != null) {
      type = WriteType.CAS;
    } else if (members.getFirst().plan().table().isCounter()) {
      type = WriteType.COUNTER;
    }
    try {
      // A list index that is out of range in one partition must stop the writes to the others.
      bound.addTo(operation, many && type != WriteType.COUNTER);
    } catch (RuntimeException e) {
      bound.close();
      throw e;
    }
    updates = bound;
    operation.run();
  }

  private void prepare() {
    mutations.combine(shard.coordinator().replica().merger());
    shard.coordinator().replica().checkFit(mutations);
    if (mutations.length() > Call.FREE_BYTES && !call.takeRoom(mutations.length())) {
      mutations.clear();
      throw new NoRoom();
    }
  }

  private void writeBatch() {
    prepare();
    spanningBytes = type != WriteType.SIMPLE && mutations.count() > 1 ? mutations.length() : 0;
    if (spanningBytes > MAX_BATCH_BYTES) {
      throw CqlException.invalid(
          "Batch too large: %d bytes, where one that spans partitions may hold %d; split it"
              .formatted(spanningBytes, MAX_BATCH_BYTES));
    }
    if (type == WriteType.BATCH && mutations.count() > 1) {
      record = new LogBatchCommand(shard.coordinator().shard(), mutations, operation);
      recordIsDurable = false;
      operation.add(record);
      operation.run();
    } else {
      write();
    }
  }

  private void write() {
    long mutation = mutations.first();
    for (int i = 0; i < mutations.count(); i++, mutation = Mutations.next(mutation)) {
      if (i == commands.size()) {
        commands.add(new WriteCommand(operation));
      }
      commands.get(i).set(mutation);
      commands.get(i).setOwed(record != null);
      operation.add(commands.get(i));
    }
    operation.run();
  }

  /** A batch that is in the log must happen. Writing a mutation twice does no harm. */
  private void writeAgain() {
    Set<Integer> tables = new HashSet<>();
    shard.catalog().tables().forEach(table -> tables.add(table.id()));
    long mutation = mutations.first();
    for (int i = 0; i < mutations.count(); i++, mutation = Mutations.next(mutation)) {
      if (tables.contains(Mutation.table(mutation))) {
        operation.add(commands.get(i));
      }
    }
    operation.run();
  }

  @Override
  public void completed(@Nullable RuntimeException failure) {
    if (updates != null) {
      updated(updates, failure);
    } else if (record != null && !recordIsDurable && failure == null) {
      recordIsDurable = true;
      write();
    } else if (record != null && record.isKeptByPeers() && failure != null) {
      record = null; // Left unreleased, so those nodes finish it.
      finish(
          failure instanceof Shortfall
              ? failure
              : CqlException.writeTimeout(scope.options().consistency(), 0, 1, type),
          null);
    } else if (record != null && recordIsDurable && failure != null) {
      shard.scheduler().schedule(RETRY_NS, this::writeAgain);
    } else {
      finish(failure, null);
    }
  }

  private void updated(Updates done, @Nullable RuntimeException failure) {
    updates = null;
    operation.forget();
    RuntimeException outcome = failure;
    try (done) {
      if (outcome == null && done.collect(mutations)) {
        writeBatch();
        return;
      }
    } catch (RuntimeException e) {
      outcome = e;
    }
    byte[] relayed = done.relayed();
    if (relayed == null) {
      finish(outcome, done.verdict());
    } else {
      call.relay(relayed);
    }
  }

  private void finish(@Nullable RuntimeException failure, @Nullable Verdict verdict) {
    if (record != null) {
      record.release();
      record = null;
    }
    mutations.clear();
    if (commands.size() > KEPT_COMMANDS) {
      commands.subList(KEPT_COMMANDS, commands.size()).clear();
      commands.trimToSize();
      operation.forget();
    }
    if (failure != null) {
      call.fail(
          switch (failure) {
            case StorageException fault -> writeFailure(fault);
            case Shortfall shortfall -> shortfall.ofWrite(type);
            default -> failure;
          });
      return;
    }
    if (verdict == null) {
      Results.writeVoid(call.reply());
    } else {
      try {
        verdict.write(call.reply(), scope.options().version());
      } catch (RuntimeException e) {
        call.fail(e); // Only a refusal is long, and that has written nothing.
        return;
      }
    }
    if (spanningBytes > LARGE_BATCH_BYTES) {
      call.succeed(List.of(largeBatchWarning()));
    } else {
      call.succeed();
    }
  }

  private String largeBatchWarning() {
    return "This batch spans partitions and holds %d bytes, exceeding specified threshold of %d; split it before it reaches the limit of %d"
        .formatted(spanningBytes, LARGE_BATCH_BYTES, MAX_BATCH_BYTES);
  }

  private CqlException writeFailure(StorageException fault) {
    return CqlException.writeFailure(
        String.valueOf(fault.getMessage()),
        scope.options().consistency(),
        0,
        1,
        shard.ownFailure(),
        type);
  }

  /** Gives back the memory of mutations that were built and then refused. */
  public void abandon() {
    mutations.clear();
  }

  @Override
  public void close() {
    mutations.close();
    if (updates != null) {
      updates.close();
    }
  }
}
