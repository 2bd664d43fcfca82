package io.millrace.cluster.repair;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.membership.Liveness;
import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.storage.disk.Futures;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What repair needs from the node that it runs in. It is never called on a shard. */
public interface RepairHost {
  UUID hostId();

  /** The newest that this node has saved. */
  Catalog catalog();

  Liveness liveness();

  PeerCalls calls();

  List<LocalShard> shards();

  /** Waits for work on the shards, even when interrupted, unless one of them crashes. */
  <T> T await(CompletableFuture<T> work);

  /** How long a write can be on its way to a replica. */
  Duration requestTimeout();

  /** Waits, for a while, until this node keeps no hints. */
  void deliverHints() throws InterruptedException;

  default <T> List<T> onEveryShard(Function<LocalShard, CompletableFuture<T>> work) {
    return await(Futures.results(shards(), work));
  }
}
