package io.millrace.jmh;

import io.millrace.stages.Memory;
import io.millrace.storage.cache.Cache;
import io.millrace.storage.cache.PartitionCache;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A cache of a million partitions of one row, read in batches of 64. */
public class CacheBenchmark extends MemoryShard {
  private static final int PARTITIONS = 1 << 20;
  private static final int OWNER = 1;

  private final Cache cache = new Cache(pool, 256 << 20);
  private final PartitionCache partitions = cache.partitions();
  private long nextKey;

  @Setup
  public void fill() {
    prepare(1);
    while (nextKey < PARTITIONS) {
      missAndEvict();
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public long hit() {
    for (int i = 0; i < BATCH; i++) {
      long key = random.nextInt(PARTITIONS);
      address(i, key, hash(key));
    }
    return readBatch();
  }

  /** Once the cache is full, each partition that is put pushes one out. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public long missAndEvict() {
    for (int i = 0; i < BATCH; i++, nextKey++) {
      address(i, nextKey, hash(nextKey));
    }
    return readBatch();
  }

  private long readBatch() {
    for (int i = 0; i < BATCH; i++) {
      partitions.prefetch(probes, OWNER, Mutation.token(mutation(i)));
    }
    probes.load();
    long sum = 0;
    for (int i = 0; i < BATCH; i++) {
      long token = Mutation.token(mutation(i));
      long key = Mutation.key(mutation(i));
      long run = partitions.find(OWNER, token, key, Long.BYTES);
      if (run != 0) {
        sum += Memory.getByte(run + PartitionCache.length(run) - 1);
      } else {
        long entries = Mutation.entries(mutation(i));
        partitions.put(OWNER, token, key, Long.BYTES, entries, Entry.length(entries));
      }
    }
    return sum;
  }

  @Override
  @TearDown
  public void close() {
    cache.close();
    super.close();
  }
}
