package io.millrace.query.select;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Login;
import io.millrace.catalog.Table;
import io.millrace.cluster.Operation;
import io.millrace.cluster.Scan;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import io.millrace.query.run.Call;
import io.millrace.query.run.NoRoom;
import io.millrace.query.run.NodeServices;
import io.millrace.query.run.ShardContext;
import io.millrace.query.run.Workspace;
import io.millrace.query.system.SystemTables;
import io.millrace.query.where.Combinations;
import io.millrace.query.where.TokenRange;
import io.millrace.query.where.Where;
import io.millrace.replica.Conditional;
import io.millrace.replica.Position;
import io.millrace.replica.ReadCommand;
import io.millrace.replica.VirtualTable;
import io.millrace.replica.index.IndexUnavailable;
import io.millrace.storage.StorageException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one call's query: the partitions that it names, one after another, or a scan. Reused. */
public final class Reader implements Operation.Listener, AutoCloseable {
  private static final List<String> SCAN_WARNING =
      List.of("Aggregation query names no partition key, so its cost grows with the whole table");

  private final Call call;
  private final ShardContext shard;
  private final Page page;
  private final Operation operation;
  private final ReadCommand command;

  /** The partitions after the one that is being read. */
  private ArrayDeque<byte[]> laterKeys = new ArrayDeque<>(0);

  private boolean reversed;

  public Reader(Call call, ShardContext shard) {
    this.call = call;
    this.shard = shard;
    this.page = new Page(call, shard.scheduler().clock());
    this.operation = new Operation(shard.coordinator(), this);
    this.command = new ReadCommand(shard.allocator(), page, operation);
  }

  /** Starts; or throws, having started nothing. */
  public void run(SelectPlan plan) {
    Scope scope = call.scope();
    QueryOptions options = scope.options();
    if (options.consistency() == Consistency.ANY) {
      throw CqlException.invalid(
          "The consistency level ANY is only supported for writes; read at ONE or above");
    }
    Workspace workspace = shard.workspace();
    Where where = plan.where();
    PagingState state = options.hasPagingState() ? PagingState.decode(plan.table(), scope) : null;
    Position from = state == null ? null : state.position();
    long deadlineNs = plan.timeout().deadlineNs(call, shard);
    page.begin(plan, workspace, state, deadlineNs);
    operation.require(plan.placement(), options.consistency(), deadlineNs);
    operation.traceIn(call.trace());
    reversed = plan.reversed();
    command.select(plan.table(), scope.nowSeconds(), plan.staticRows());
    command.columns(plan.columns());
    if (where.clustering().columnCount() == 0 && !where.hasSlice()) {
      command.slices().setAll();
    } else {
      workspace.rows().bind(where.clustering(), scope);
      if (workspace.rows().count() > 1) {
        call.hold(workspace.rows().bytesOfAll());
      }
      workspace.intervals().compute(where, workspace.rows(), scope);
      workspace.intervals().copyTo(command.slices());
    }
    TokenRange range = where.tokenRange(scope);
    if (from != null && !range.contains(from.token())) {
      throw PagingState.foreign();
    }
    if (plan.indexes() == null) {
      read(where, range, from);
    } else {
      readIndexed(where, range, from);
    }
  }

  private void read(Where where, TokenRange range, @Nullable Position from) {
    if (where.namesPartitions()) {
      readPartitions(where, range, from);
    } else {
      scan(range, from);
    }
  }

  private void readIndexed(Where where, TokenRange range, @Nullable Position from) {
    byte[] key = null;
    boolean plainly = range.isEmpty();
    if (where.namesPartitions()) {
      plainly |=
          where.partition().hasIn()
              || where.namesRows()
              || where.restrictsToken()
              || call.scope().options().consistency().isSerial();
      if (!plainly) {
        Workspace workspace = shard.workspace();
        workspace.partitions().bind(where.partition(), call.scope());
        workspace.partitions().toPartitionKey(command.table(), workspace.partitionKey());
        key = workspace.partitionKey().toByteArray();
      }
    }
    if (from != null
        && (page.nearest() != null || (key != null && !Arrays.equals(key, from.key())))) {
      throw PagingState.foreign();
    }
    if (plainly) {
      read(where, range, from);
      return;
    }
    if (call.scope().options().consistency().isSerial()) {
      throw CqlException.invalid(
          "An index cannot be searched serially; name the partition, or read at QUORUM");
    }
    laterKeys.clear();
    new IndexedRead(
            call, shard, page, command, operation, range, key, () -> read(where, range, from), this)
        .run(from);
  }

  private void readPartitions(Where where, TokenRange range, @Nullable Position from) {
    Combinations partitions = shard.workspace().partitions();
    WireWriter key = shard.workspace().partitionKey();
    partitions.bind(where.partition(), call.scope());
    if (partitions.count() > 1) {
      call.hold(partitions.bytesOfAll());
    }
    laterKeys.clear();
    boolean found = false;
    for (int i = 0; i < partitions.count(); i++, partitions.advance()) {
      partitions.toPartitionKey(command.table(), key);
      long token = Murmur3.token(key.array(), 0, key.length());
      if (!range.contains(token)) {
        continue;
      }
      if (found) {
        laterKeys.add(key.toByteArray());
      } else if (from == null || Arrays.equals(key.toByteArray(), from.key())) {
        command.partition(token, key.array(), 0, key.length(), reversed);
        found = true;
      }
    }
    if (from != null) {
      if (!found) {
        throw PagingState.foreign();
      }
      command.resume(from);
    }
    if (shard.coordinator().hasPeers()
        && call.scope().options().consistency().isSerial()
        && partitions.count() == 1
        && !isSystem()) {
      command.setConditional(call.conditional(command.partitionId().key()));
    }
    start(found);
  }

  private void scan(TokenRange range, @Nullable Position from) {
    laterKeys.clear();
    if (shard.coordinator().shardCount() > 1
        && !shard.coordinator().hasPeers()
        && !isSystem()
        && !range.isEmpty()) {
      Runnable inOrder =
          () ->
              new Scan(shard.coordinator(), shard.allocator(), page, this::holdForScan, this)
                  .run(command, operation, range.first(), range.last(), from);
      if (from == null && page.canAbsorb()) {
        new SplitAggregate(shard, page, call.scope(), this::holdForScan, inOrder, this)
            .run(command, operation, range);
      } else {
        inOrder.run();
      }
      return;
    }
    command.scan(0, range.first(), range.last());
    if (from != null) {
      command.resume(from);
    }
    start(!range.isEmpty());
  }

  private void holdForScan(long bytes) {
    if (!call.takeRoom(bytes)) {
      throw new NoRoom();
    }
  }

  private void start(boolean anything) {
    if (anything && isSystem()) {
      readSystemTable();
      return;
    }
    if (anything) {
      operation.add(command);
    }
    operation.run();
  }

  private boolean isSystem() {
    return command.table().id() < 0;
  }

  private void readSystemTable() {
    Table table = command.table();
    Catalog catalog = shard.catalog();
    NodeServices node = shard.node();
    Login login = call.login();
    Runnable read =
        () -> {
          VirtualTable rows =
              new VirtualTable(
                  table,
                  SystemTables.isLive(table)
                      ? node.liveRows(table, login)
                      : SystemTables.rows(table, catalog, node.facts()));
          do {
            RuntimeException failure = rows.read(command, shard.allocator());
            if (failure != null) {
              throw failure;
            }
          } while (nextPartition());
        };
    var done = CompletableFuture.runAsync(read, node.slowThreads());
    shard.await(done, call, _ -> completed(null));
  }

  private boolean nextPartition() {
    if (laterKeys.isEmpty() || page.isComplete()) {
      return false;
    }
    byte[] key = laterKeys.remove();
    command.partition(Murmur3.token(key), key, 0, key.length, reversed);
    return true;
  }

  @Override
  public void completed(@Nullable RuntimeException failure) {
    if (failure == null && nextPartition()) {
      start(true);
      return;
    }
    byte[] relayed = takeRelayed();
    RuntimeException outcome = failure;
    try {
      if (outcome == null && relayed == null) {
        page.finish();
      }
    } catch (RuntimeException e) {
      outcome = e;
    }
    page.clear();
    laterKeys.clear();
    command.reset();
    if (relayed != null) {
      call.relay(relayed);
    } else if (outcome == null && page.aggregatesAScan()) {
      call.succeed(SCAN_WARNING);
    } else if (outcome == null) {
      call.succeed();
    } else {
      call.fail(
          outcome instanceof StorageException || outcome instanceof IndexUnavailable
              ? readFailure(outcome)
              : outcome);
    }
  }

  /** The reply of the node that ran a SERIAL read, if that was another. */
  private byte @Nullable [] takeRelayed() {
    Conditional request = command.conditional();
    if (request == null) {
      return null;
    }
    command.setConditional(null);
    return request.answer();
  }

  private CqlException readFailure(RuntimeException fault) {
    return CqlException.readFailure(
        String.valueOf(fault.getMessage()),
        call.scope().options().consistency(),
        0,
        1,
        shard.ownFailure(),
        false);
  }

  /** Lets go of what a large query has left behind. */
  public void forget() {
    page.forget();
    laterKeys = new ArrayDeque<>(0);
    command.slices().clear();
  }

  @Override
  public void close() {
    command.close();
  }
}
