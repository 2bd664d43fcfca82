package io.millrace.cluster.replication;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.lane.Status;
import io.millrace.replica.Command;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A coordinator's request for one table, from its arrival until its answer. */
abstract class Job implements Consumer<Command>, Pool.Item {
  final Site site;
  final Server server;

  /** The memory that it may take. */
  int bytes;

  int table;
  int id;
  private long catalogVersion;
  private @Nullable Session session;

  Job(Site site, Server server) {
    this.site = site;
    this.server = server;
  }

  final void from(Session origin, int requestId, long version) {
    session = origin;
    id = requestId;
    catalogVersion = version;
  }

  final Session session() {
    return Objects.requireNonNull(session);
  }

  /** Returns false if a store has no room, and it must be called again. */
  boolean start() {
    if (isStale()) {
      refuseAsStale();
      return true;
    }
    return route();
  }

  /** Entries mean the same under any schema, so a newer catalog matters only for a new table. */
  final boolean isStale() {
    Catalog catalog = site.routes().catalog();
    return site.isOutdated(catalogVersion)
        || table >= catalog.nextTableId()
        || (catalogVersion < catalog.version() && site.routes().table(table) == null);
  }

  final void refuseAsStale() {
    site.counters.fenced++;
    session().answer(id, Status.STALE);
    retire();
  }

  /** Starts the commands, whose listener is this job, and returns false if any must wait. */
  abstract boolean route();

  @Override
  public void accept(Command finished) {
    RuntimeException failure = finished.takeFailure();
    if (failure == null) {
      answer();
      retire();
    } else {
      fail(failure);
    }
  }

  final void fail(RuntimeException failure) {
    if (isStale()) {
      refuseAsStale();
    } else {
      session().fail(id, failure);
      retire();
    }
  }

  abstract void answer();

  final void retire() {
    server.finished(this);
    recycle();
  }

  abstract void recycle();
}
