package io.millrace.storage.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.memory.ChunkPool;
import io.millrace.storage.memory.ProbeBatch;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Model;
import io.millrace.storage.model.MutationGenerator;
import io.millrace.storage.model.NativeTest;
import io.millrace.storage.model.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CacheTest extends NativeTest {
  private static final long LIMIT = 4 << 20;
  private static final int BLOCK = 4000;
  private static final int OWNER = 1;

  private final ChunkPool pool = closeLater(new ChunkPool(allocator));
  private final Cache cache = closeLater(new Cache(pool, LIMIT));
  private final PartitionCache partitions = cache.partitions();
  private final BlockCache blocks = cache.blocks();
  private final ProbeBatch probes = new ProbeBatch();
  private final NativeBuffer key = closeLater(new NativeBuffer(allocator, 64));
  private final NativeBuffer bytes = closeLater(new NativeBuffer(allocator, 256));
  private long loadedBlocks;

  @Test
  void aHitIsNeverStale() {
    forSeeds(
        10,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          var generator = new MutationGenerator(seed, 100, 6, 3000);
          List<Model> tables = List.of(new Model(), new Model());
          long hits = partitions.hits();
          for (int i = 0; i < 3000; i++) {
            int table = random.nextInt(2);
            int owner = 2 * (int) seed + table;
            if (random.nextInt(3) == 0) {
              Partition mutation = generator.next(i / 100, 1000);
              tables.get(table).apply(mutation);
              bytes.clear();
              Codec.writeMutation(bytes, 0, mutation);
              partitions.apply(owner, bytes.address(), bytes.length());
            } else {
              readThrough(owner, tables.get(table).get(generator.key()));
            }
            if (i % 100 == 0) {
              cache.setLimit(random.nextInt(1 << 20));
              cache.shrink();
            }
          }
          assertThat(partitions.hits() - hits).isGreaterThan(200);
        });
  }

  private void readThrough(int owner, Partition expected) {
    long token = expected.key().token();
    Codec.load(key, expected.key().hex());
    partitions.prefetch(probes, owner, token);
    probes.load();
    long run = partitions.find(owner, token, key.address(), key.length());
    if (run != 0) {
      assertThat(Codec.readRun(run, PartitionCache.length(run))).isEqualTo(expected.items());
    } else {
      bytes.clear();
      Codec.writeItems(bytes, expected.items());
      partitions.put(owner, token, key.address(), key.length(), bytes.address(), bytes.length());
    }
  }

  @Test
  void hotPartitionsOutliveAStreamOfColdOnes() {
    readPartitions(0, 8000);
    readPartitions(0, 8000);
    readPartitions(100_000, 200_000);
    assertThat(readPartitions(0, 8000)).isEqualTo(8000);
    assertThat(cache.bytes()).isLessThanOrEqualTo(LIMIT + ChunkPool.CHUNK_BYTES);
  }

  @Test
  void hotBlocksOutliveAStreamOfColdOnes() {
    readBlocks(1, 400);
    readBlocks(1, 400);
    readBlocks(2, 10_000);
    assertThat(readBlocks(1, 400)).isEqualTo(400);
    assertThat(cache.bytes()).isLessThanOrEqualTo(LIMIT);
  }

  @Test
  void aNewHotSetReplacesTheOld() {
    SplittableRandom random = new SplittableRandom(1);
    for (int first = 0; first < 300_000; first += 100_000) {
      for (int i = 0; i < 150_000; i++) {
        readPartitions(first + random.nextInt(12_000), 1);
      }
      assertThat(readPartitions(first, 12_000)).isGreaterThan(11_500);
    }
  }

  @Test
  void theBlocksThatMissesLoadDoNotKeepPartitionsOut() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 100_000; i++) {
      if (readPartitions(random.nextInt(10_000), 1) == 0) {
        readBlocks(i, 1);
      }
    }
    assertThat(readPartitions(0, 10_000)).isGreaterThan(9_900);
  }

  @Test
  void idlePartitionsGiveWayToBlocks() {
    readPartitions(0, 30_000);
    for (int round = 0; round < 60; round++) {
      readBlocks(1, 800);
    }
    assertThat(readBlocks(1, 800)).isEqualTo(800);
  }

  @Test
  void pinnedBlocksOfAnySizeStayInPlaceUnderAnyLimit() {
    SplittableRandom random = new SplittableRandom(1);
    Map<Long, Long> pinned = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      long offset = random.nextInt(2000);
      int length = offset % 40 == 0 ? 100_000 : 16 + (int) offset * 3;
      long block = pinBlock(1, offset, length);
      assertThat(block).isEqualTo(pinned.getOrDefault(offset, block));
      if (offset < 30 && pinned.remove(offset, block)) {
        blocks.unpin(block);
      } else if (offset < 30) {
        pinned.put(offset, blocks.pin(1, offset));
      }
      blocks.unpin(block);
      if (i % 1000 == 0) {
        cache.setLimit(random.nextInt(3) * LIMIT / 2);
      }
    }
    pinned.values().forEach(blocks::unpin);
    cache.setLimit(0);
    for (int i = 0; i < 1000; i++) {
      cache.shrink();
    }
    assertThat(cache.bytes()).isEqualTo(pool.usedBytes()).isEqualTo(ChunkPool.CHUNK_BYTES);
  }

  @Test
  void turnedOffItKeepsNothing() {
    cache.setLimit(0);
    assertThat(readBlocks(1, 5000) + readBlocks(2, 1) + readBlocks(2, 1)).isZero();
    assertThat(readPartitions(0, 1) + readPartitions(0, 1)).isZero();
    assertThat(cache.bytes()).isLessThanOrEqualTo(2 * ChunkPool.CHUNK_BYTES);
  }

  /** Reads through the cache, and returns the number of hits. */
  private long readPartitions(int first, int count) {
    long hits = partitions.hits();
    for (long number = first; number < first + count; number++) {
      long token = number * 0xff51afd7ed558ccdL;
      Memory.putLong(key.address(), number);
      if (partitions.find(OWNER, token, key.address(), Long.BYTES) == 0) {
        partitions.put(OWNER, token, key.address(), Long.BYTES, bytes.address(), 115);
      }
    }
    return partitions.hits() - hits;
  }

  private long readBlocks(long file, int count) {
    long loaded = loadedBlocks;
    for (long i = 0; i < count; i++) {
      blocks.unpin(pinBlock(file, i * BLOCK, BLOCK));
    }
    return count - (loadedBlocks - loaded);
  }

  private long pinBlock(long file, long offset, int length) {
    long block = blocks.pin(file, offset);
    if (block == 0) {
      loadedBlocks++;
      block = blocks.allocate(length);
      Memory.putLong(block, file);
      Memory.putLong(block + length - Long.BYTES, offset);
      blocks.publish(block, file, offset);
    }
    assertThat(Memory.getLong(block)).isEqualTo(file);
    assertThat(Memory.getLong(block + length - Long.BYTES)).isEqualTo(offset);
    return block;
  }
}
