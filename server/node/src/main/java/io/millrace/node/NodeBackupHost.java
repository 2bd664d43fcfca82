package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.Member;
import io.millrace.catalog.SchemaChanges;
import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.cluster.replication.ClusterData;
import io.millrace.node.snapshot.BackupHost;
import io.millrace.protocol.Consistency;
import io.millrace.storage.Store;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Gives backups a node's stores and peers. */
record NodeBackupHost(Node node, SlowPaths slowPaths, NodeRepairHost local) implements BackupHost {
  @Override
  public PeerCalls calls() {
    return local.calls();
  }

  @Override
  public boolean isUp(Member member) {
    return member.id().equals(node.hostId()) || local.liveness().isUp(member.number());
  }

  @Override
  public List<Store> stores() {
    return local.shards().stream().map(LocalShard::store).toList();
  }

  @Override
  public <T> T await(CompletableFuture<T> work) {
    return local.await(work);
  }

  @Override
  public void change(CatalogCommand command) {
    Catalog before = node.catalog();
    Catalog after = await(slowPaths.changes().change(command)).catalog();
    if (after.topology().isLone()) {
      SchemaChanges.between(before, after).forEach(slowPaths.changes()::tell);
    }
  }

  /** A node that gains its first peer meanwhile may have streamed past these, so they go again. */
  @Override
  public CompletableFuture<Void> write(List<byte[]> mutations) {
    ClusterData data = node.dataPlane().data();
    return data != null
        ? data.write(mutations, Consistency.ALL)
        : writeHere(mutations)
            .thenCompose(
                _ ->
                    node.dataPlane().data() == null
                        ? CompletableFuture.completedFuture(null)
                        : write(mutations));
  }

  private CompletableFuture<Void> writeHere(List<byte[]> mutations) {
    int bytes = mutations.stream().mapToInt(each -> Integer.BYTES + each.length).sum();
    ByteBuffer page = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    mutations.forEach(each -> page.putInt(each.length).put(each));
    return CompletableFuture.allOf(
        local.shards().stream()
            .map(shard -> shard.write(page.array()))
            .toArray(CompletableFuture<?>[]::new));
  }
}
