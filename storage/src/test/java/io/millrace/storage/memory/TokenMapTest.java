package io.millrace.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Memory;
import io.millrace.storage.Sharding;
import io.millrace.storage.model.NativeTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TokenMapTest extends NativeTest {
  private static final int TOKENS = 40_000;

  enum Spread {
    UNIFORM,
    ONE_SHARD_OF_64_ON_A_TENTH_OF_THE_RING,
    CONSECUTIVE,
    TOP_BITS_ONLY,
    EVERY_MAGNITUDE;

    long token(SplittableRandom random, int number) {
      return switch (this) {
        case UNIFORM -> random.nextLong();
        case ONE_SHARD_OF_64_ON_A_TENTH_OF_THE_RING -> {
          long token;
          do {
            token = random.nextLong(Long.MAX_VALUE / 5);
          } while (Sharding.shardOf(token, 64) != 17);
          yield token;
        }
        case CONSECUTIVE -> Long.MAX_VALUE - TOKENS / 2 + number;
        case TOP_BITS_ONLY -> Long.reverse(number);
        case EVERY_MAGNITUDE -> random.nextLong() >> random.nextInt(Long.SIZE);
      };
    }
  }

  private final ChunkPool pool = closeLater(new ChunkPool(allocator));
  private final TokenMap map = closeLater(new TokenMap(pool));
  private final TreeMap<Long, Long> model = new TreeMap<>();
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @EnumSource
  void growsSortsAndShrinksWhateverTheTokens(Spread spread) {
    List<Long> tokens = new ArrayList<>();
    for (int i = 0; i < TOKENS; i++) {
      tokens.add(spread.token(random, i));
      Memory.putLong(map.claim(tokens.getLast()), i + 1L);
      model.put(tokens.getLast(), i + 1L);
      if (i % 9001 == 0) {
        check(tokens);
      }
    }
    check(tokens);
    assertThat(map.bytes() / model.size()).isLessThan(64);

    for (int i = 0; i < TOKENS; i++) {
      if (model.remove(tokens.get(i)) != null) {
        map.remove(tokens.get(i));
      }
      if (i % 13_001 == 0) {
        check(tokens);
      }
    }
    assertThat(map.pageCount()).isLessThanOrEqualTo(2);
  }

  @Test
  void aFewTokensNeedNoPage() {
    List<Long> tokens = LongStream.range(-100, 100).boxed().toList();
    for (int i = 1; i <= 2000; i++) {
      long token = tokens.get(random.nextInt(tokens.size()));
      if (i % 3 == 0 && model.remove(token) != null) {
        map.remove(token);
      } else {
        Memory.putLong(map.claim(token), i);
        model.put(token, (long) i);
      }
    }
    check(tokens);
    assertThat(pool.usedBytes()).isZero();
  }

  @Test
  void poolGivesIdleChunksBackAndKeepsTheOthers() {
    long[] chunks = LongStream.generate(pool::take).limit(200).toArray();
    for (int i = 0; i < chunks.length; i++) {
      Memory.putLong(chunks[i], i);
      if (i % 7 != 0) {
        pool.release(chunks[i]);
      }
    }
    long kept = 3L * ChunkPool.CHUNK_BYTES;
    for (int i = 0; i < 100; i++) {
      pool.trim(kept);
    }
    assertThat(allocator.usedBytes()).isEqualTo(pool.usedBytes() + kept);
    for (int i = 0; i < chunks.length; i += 7) {
      assertThat(Memory.getLong(chunks[i])).isEqualTo(i);
      pool.release(chunks[i]);
    }
  }

  private void check(List<Long> tokens) {
    assertThat(tokens.stream().filter(token -> map.get(token) != model.getOrDefault(token, 0L)))
        .isEmpty();
    PageSorter sorter = new PageSorter();
    List<Map.Entry<Long, Long>> scanned = new ArrayList<>();
    for (int page = 0; page < map.pageCount(); page++) {
      for (int rank = 0, count = map.sort(page, sorter); rank < count; rank++) {
        scanned.add(Map.entry(map.tokenAt(page, rank), map.valueAt(page, rank)));
      }
    }
    assertThat(scanned).isEqualTo(List.copyOf(model.entrySet()));
  }
}
