package io.millrace.node;

import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.Outcome;
import io.millrace.cluster.Coordinator;
import io.millrace.cluster.membership.ClusterView;
import io.millrace.cluster.replication.ClusterData;
import io.millrace.node.views.ViewHost;
import io.millrace.query.system.NodeFacts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the upkeep of views the parts of a node. */
record NodeViewHost(SlowPaths slowPaths, List<Shard> all, Supplier<Membership> membership)
    implements ViewHost {
  @Override
  public List<Coordinator> shards() {
    return all.stream().map(Shard::coordinator).toList();
  }

  @Override
  public @Nullable ClusterData data() {
    return membership.get().data().data();
  }

  @Override
  public NodeFacts facts() {
    return slowPaths.services().facts();
  }

  @Override
  public boolean allNodesAreUp() {
    if (membership.get().catalog().topology().isLone()) {
      return true;
    }
    ClusterView view = membership.get().cluster().view();
    return view.topology().members().stream()
        .allMatch(member -> view.liveness().isUp(member.number()));
  }

  @Override
  public CompletableFuture<Outcome> change(CatalogCommand command) {
    return slowPaths.changes().change(command);
  }
}
