package io.millrace.replica;

import io.millrace.catalog.Catalog;
import io.millrace.protocol.CqlException;
import io.millrace.replica.index.PostingLimits;
import io.millrace.replica.view.ShardViews;
import io.millrace.replica.view.ViewFilters;
import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Read;
import io.millrace.storage.Store;
import io.millrace.storage.merge.RunMerger;

/** One shard's data, as commands see it. Only that shard's thread may use it. */
public final class Replica implements AutoCloseable {
  private final Store store;
  private final long maxWriteBytes;
  private final RowView view = new RowView();
  private final RunMerger merger;
  private final UpdateQueues updates;
  private final Traffic traffic;
  private final ShardViews views;
  private final PostingLimits postingLimits;

  /** Adds a poller to the scheduler, so make it right after the store. */
  public Replica(Store store, Scheduler scheduler, Allocator allocator, long maxWriteBytes) {
    this.maxWriteBytes = Math.min(maxWriteBytes, store.maxWriteBytes());
    this.store = store;
    this.traffic = new Traffic(scheduler);
    this.merger = new RunMerger(allocator);
    this.updates = new UpdateQueues(this, scheduler, allocator);
    this.views = new ShardViews(store, scheduler, allocator, merger);
    this.postingLimits = new PostingLimits(this.maxWriteBytes);
  }

  public void setCatalog(Catalog catalog, ViewFilters filters) {
    views.setCatalog(catalog, filters);
    postingLimits.setCatalog(catalog);
  }

  public Store store() {
    return store;
  }

  /** Starts a read and counts it, unless the store has no room. */
  public boolean tryRead(Read read) {
    if (!store.canRead()) {
      return false;
    }
    traffic.read(read);
    store.read(read);
    return true;
  }

  public ShardViews views() {
    return views;
  }

  public Traffic traffic() {
    return traffic;
  }

  /** Shared by all reads on the shard, since each uses it only for the length of a call. */
  public RowView view() {
    return view;
  }

  /** Shared likewise. */
  public RunMerger merger() {
    return merger;
  }

  public long maxWriteBytes() {
    return maxWriteBytes;
  }

  /** Refuses a mutation, or the record of a batch, that the log or a request cannot hold. */
  public void checkSize(int bytes) {
    if (bytes > maxWriteBytes) {
      throw CqlException.invalid(
          "This write of %d bytes is past the limit of %d bytes; split it"
              .formatted(bytes, maxWriteBytes));
    }
  }

  /** Refuses combined mutations that their tables' views or indexes could not take. */
  public void checkFit(Mutations mutations) {
    views.checkFit(mutations);
    postingLimits.check(mutations);
  }

  UpdateQueues updates() {
    return updates;
  }

  @Override
  public void close() {
    views.close();
    updates.close();
    merger.close();
  }
}
