package io.millrace.node.repair;

import io.millrace.catalog.Table;
import io.millrace.cluster.repair.walk.Digest;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.cluster.repair.walk.Mark;
import io.millrace.cluster.repair.walk.Moment;
import io.millrace.cluster.repair.walk.Span;
import io.millrace.cluster.repair.walk.Stretch;
import io.millrace.node.Node;
import io.millrace.node.Shard;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Looks at what a node stores, without asking any other. */
final class Stored {
  private Stored() {}

  static Table table(Node node, String keyspace, String name) {
    return node.catalog().existingKeyspace(keyspace).table(name);
  }

  static List<LocalShard> shards(Node node) {
    List<Shard> all = node.shards();
    return IntStream.range(0, all.size())
        .mapToObj(
            i ->
                new LocalShard(
                    i,
                    all.size(),
                    all.get(i).store(),
                    all.get(i).scheduler(),
                    all.get(i).allocator()))
        .toList();
  }

  static Digest digest(Node node, Stretch stretch, Moment moment, IntSupplier stepBytes) {
    Digest digest = new Digest(stretch.sieve().buckets());
    for (LocalShard shard : shards(node)) {
      for (Mark at = Mark.startOf(stretch.span()); at != null; ) {
        at = shard.digest(stretch, moment, at, stepBytes.getAsInt(), digest).join().orElse(null);
      }
    }
    return digest;
  }

  /** Tombstones count too. */
  static Digest everything(Node node, Table table) {
    return digest(node, Stretch.all(table.id(), Span.RING, 0), new Moment(0, 0), () -> 1 << 20);
  }

  static long heldTombstones(Node node) {
    return node.shards().stream().mapToLong(shard -> shard.store().heldTombstones().join()).sum();
  }

  static void compact(Node node) {
    node.maintenance().flush(node.catalog().tables());
    node.maintenance().compact(node.catalog().tables());
  }

  static String replication(int factor) {
    return " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': " + factor + "}";
  }
}
