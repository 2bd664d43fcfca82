package io.millrace.cluster.replication;

import io.millrace.cluster.Coordinator;
import io.millrace.replica.PartitionId;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Sharding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One shard's transactions in the groups that this node leads, in a queue for each of its
 * partitions that has any. Only the shard's thread may call.
 */
final class Sequencer implements AutoCloseable {
  /** Tenures share no queue: one that is cut off from its quorum must not hold up another. */
  record Key(Tenure tenure, PartitionId partition) {}

  final Site site;
  private final Map<Key, PartitionQueue> busy = new HashMap<>();
  private final Pool<PartitionQueue> queues;

  Sequencer(Site site) {
    this.site = site;
    queues = new Pool<>(() -> new PartitionQueue(this));
  }

  PartitionQueue queue(Tenure tenure, PartitionId partition) {
    return busy.computeIfAbsent(new Key(tenure, partition), key -> queues.take().open(key));
  }

  void retire(Key key, PartitionQueue queue) {
    busy.remove(key);
    queues.give(queue);
  }

  /** Takes on those of the decisions that are about this shard's partitions. */
  void inherit(Tenure tenure, List<Decision> unsettled) {
    for (Decision decision : unsettled) {
      PartitionId partition = partitionOf(decision.mutation());
      Coordinator here = site.coordinator;
      if (Sharding.shardOf(partition.token(), here.shardCount()) == here.shard()) {
        queue(tenure, partition).inherit(decision);
      }
    }
  }

  private PartitionId partitionOf(byte[] mutation) {
    try (NativeBuffer copy = new NativeBuffer(site.allocator, mutation.length)) {
      copy.put(mutation, 0, mutation.length);
      return PartitionId.of(copy.address());
    }
  }

  @Override
  public void close() {
    queues.close();
  }
}
