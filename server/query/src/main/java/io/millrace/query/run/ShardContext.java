package io.millrace.query.run;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.Coordinator;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.ArraySource;
import io.millrace.query.where.ViewFilter;
import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** What the statements on one shard share. Only that shard's thread may call. */
public final class ShardContext {
  private final Scheduler scheduler;
  private final Coordinator coordinator;
  private final Allocator allocator;
  private final ArraySource arrays;
  private final NodeServices node;
  private final Workspace workspace;
  private final Timestamps timestamps = new Timestamps();
  private Catalog catalog;

  public ShardContext(
      Scheduler scheduler,
      Coordinator coordinator,
      Allocator allocator,
      ArraySource arrays,
      NodeServices node,
      Catalog catalog) {
    this.scheduler = scheduler;
    this.coordinator = coordinator;
    this.allocator = allocator;
    this.arrays = arrays;
    this.workspace = new Workspace(arrays);
    this.node = node;
    this.catalog = catalog;
    coordinator.replica().setCatalog(catalog, ViewFilter::new);
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Coordinator coordinator() {
    return coordinator;
  }

  public Allocator allocator() {
    return allocator;
  }

  public ArraySource arrays() {
    return arrays;
  }

  public NodeServices node() {
    return node;
  }

  /** The reasons in the error for a failure of this node's own store. */
  public Map<InetAddress, Integer> ownFailure() {
    return Map.of(node.facts().broadcastAddress().getAddress(), CqlException.FAILURE_UNKNOWN);
  }

  public Workspace workspace() {
    return workspace;
  }

  public Timestamps timestamps() {
    return timestamps;
  }

  public Catalog catalog() {
    return catalog;
  }

  public void setCatalog(Catalog next) {
    catalog = next;
    coordinator.replica().setCatalog(next, ViewFilter::new);
  }

  /** Brings the outcome of slow work back to this shard. An exception of either fails the call. */
  public <T> void await(CompletableFuture<T> work, Call call, Consumer<T> then) {
    var _ =
        work.thenAcceptAsync(then, scheduler)
            .exceptionallyAsync(
                failure -> {
                  Throwable cause =
                      failure instanceof CompletionException ? failure.getCause() : failure;
                  call.fail(
                      cause instanceof RuntimeException runtime
                          ? runtime
                          : new IllegalStateException(cause));
                  return null;
                },
                scheduler);
  }
}
