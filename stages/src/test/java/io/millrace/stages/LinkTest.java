package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class LinkTest {
  private static final int ITEMS = 2_000;

  @Test
  void creditReturnsOnlyWithTheItem() {
    Scheduler originShard = new Scheduler(new ManualClock(0, 0), Limits.DEFAULT);
    Scheduler targetShard = new Scheduler(new ManualClock(0, 0), Limits.DEFAULT);
    AtomicInteger wakeUps = new AtomicInteger();
    targetShard.setWaker(wakeUps::incrementAndGet);
    Link<String> link = new Link<>(originShard, targetShard, 3);
    List.of("a", "b", "c").forEach(link.origin()::send);
    assertThat(link.origin().flush()).isEqualTo(1);
    assertThat(link.origin().flush()).isZero();
    assertThat(wakeUps).hasValue(1);

    assertThat(link.target().peek()).isEqualTo("a");
    link.target().remove();
    link.target().sendBack("a");
    assertThat(link.origin().hasRoom()).isFalse();
    assertThat(link.origin().receive()).isEqualTo("a");
    assertThat(link.origin().hasRoom()).isTrue();
    assertThat(link.origin().receive()).isNull();
  }

  /** These loops sleep whenever they wait, so one lost wake-up would stop the exchange. */
  @ParameterizedTest
  @EnumSource
  void twoShardsThatFloodEachOtherFinish(Transport transport) {
    try (RunningLoop left = new RunningLoop(transport);
        RunningLoop right = new RunningLoop(transport)) {
      var leftReturns = flood(left.scheduler, right.scheduler, 1);
      var rightReturns = flood(right.scheduler, left.scheduler, 5);
      left.start();
      right.start();
      List<Integer> expected = IntStream.range(0, ITEMS).map(i -> -i).boxed().toList();
      assertThat(leftReturns.orTimeout(50, TimeUnit.SECONDS).join()).isEqualTo(expected);
      assertThat(rightReturns.orTimeout(50, TimeUnit.SECONDS).join()).isEqualTo(expected);
    }
  }

  /** The target negates each item in plain memory, which the link must publish. */
  private static CompletableFuture<List<Integer>> flood(
      Scheduler origin, Scheduler target, int capacity) {
    Link<int[]> link = new Link<>(origin, target, capacity);
    CompletableFuture<List<Integer>> done = new CompletableFuture<>();
    List<Integer> returned = new ArrayList<>();
    Iterator<Integer> unsent = IntStream.range(0, ITEMS).iterator();
    origin.addPoller(
        () -> {
          if (unsent.hasNext() && link.origin().hasRoom()) {
            link.origin().send(new int[] {unsent.next()});
            return 1;
          }
          int[] item = link.origin().receive();
          if (item == null) {
            return 0;
          }
          returned.add(item[0]);
          if (returned.size() == ITEMS) {
            done.complete(returned);
          }
          return 1;
        });
    target.addPoller(
        () -> {
          int[] item = link.target().peek();
          if (item == null) {
            return 0;
          }
          link.target().remove();
          item[0] = -item[0];
          link.target().sendBack(item);
          return 1;
        });
    origin.addFlusher(link.origin()::flush);
    target.addFlusher(link.target()::flush);
    return done;
  }
}
