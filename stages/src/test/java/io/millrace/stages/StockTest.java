package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StockTest {
  private static final int BLOCK = 32 << 10;

  private final List<String> dropped = new ArrayList<>();
  private final Stock<String> stock = new Stock<>(4 * BLOCK, (name, _) -> dropped.add(name));

  @Test
  void theNewestIsTakenFirstAndTheOldestDropped() {
    List.of("a", "b", "c", "d", "e").forEach(name -> stock.give(name, BLOCK));
    assertThat(dropped).containsExactly("a");
    assertThat(stock.take(BLOCK - BLOCK / 16)).isNull();
    assertThat(stock.take(BLOCK)).isEqualTo("e");
    assertThat(stock.take(BLOCK)).isEqualTo("d");
  }

  @Test
  void onceClosedItKeepsNothing() {
    stock.give("a", BLOCK);
    stock.close();
    assertThat(stock.keeps(BLOCK)).isFalse();
    stock.give("b", BLOCK);
    assertThat(dropped).containsExactly("a", "b");
  }

  @Test
  void roundingAddsAtMostAnEighthAndGivesASizeThatIsKept() {
    Stock<String> ample = new Stock<>(Long.MAX_VALUE, (_, _) -> {});
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      long size = (16 << 10) + 1 + random.nextLong(1L << random.nextInt(1, 32));
      assertThat(Stock.roundUp(size)).isBetween(size, size + size / 8).matches(ample::keeps);
    }
  }

  @Test
  void anAllocatorReusesWhatWasFreedAndDoesNotCountItAsUsed() {
    Allocator allocator = new Allocator(1 << 20);
    long pages = allocator.allocatePages(BLOCK);
    Memory.putLong(pages, 7);
    allocator.freePages(pages, BLOCK);
    assertThat(allocator.usedBytes()).isZero();
    long again = allocator.allocatePages(BLOCK);
    assertThat(Memory.getLong(again)).isEqualTo(7);
    allocator.freePages(again, BLOCK);
    allocator.dropSpare();
  }
}
