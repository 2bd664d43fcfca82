package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StageTest {
  private final ManualClock clock = new ManualClock(0, 0);
  private final List<Integer> handled = new ArrayList<>();

  @Test
  void aFullStageRefusesMore() {
    Stage<Integer> stage = filled(Limits.DEFAULT, 8, this::collect);
    assertThat(stage.hasRoom()).isFalse();
    assertThatThrownBy(() -> stage.add(8)).hasMessage("stage test is full");
    assertThat(stage.poll()).isEqualTo(8);
    assertThat(handled).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(stage.hasRoom()).isTrue();
    assertThat(stage.poll()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 50})
  void aDrainEndsAtTheBatchLimit(int maxBatch) {
    Stage<Integer> stage = filled(new Limits(maxBatch, 1_000), 64, this::collect);
    assertThat(stage.poll()).isEqualTo(maxBatch);
    assertThat(stage.depth()).isEqualTo(64 - maxBatch);
  }

  @Test
  void aDrainEndsSoonAfterItsQuota() {
    Stage<Integer> stage = filled(new Limits(1024, 100_000), 1024, costing(1_000));
    assertThat(stage.poll()).isBetween(100, 132);
  }

  @Test
  void countersAddUpWaitingAndRunning() {
    Scheduler scheduler = new Scheduler(clock, Limits.DEFAULT);
    Stage<Integer> stage = scheduler.addStage("test", 4, costing(7));
    stage.add(0);
    clock.advance(100);
    scheduler.tick();
    stage.add(1);
    clock.advance(10);
    scheduler.turn();
    assertThat(stage.counters().items()).isEqualTo(2);
    assertThat(stage.counters().batches()).isEqualTo(1);
    assertThat(stage.counters().waitNs()).isEqualTo(110 + 10);
    assertThat(stage.counters().runNs()).isEqualTo(14);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aStalledPipelineHoldsBackItsSourceAndLosesNothing(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Scheduler scheduler = new Scheduler(clock, new Limits(random.nextInt(1, 100), 1_000));
    Stage<Integer> last =
        scheduler.addStage("last", 4, (stage, count) -> collect(stage, random.nextInt(count + 1)));
    Stage<Integer> first =
        scheduler.addStage(
            "first",
            64,
            (stage, count) -> {
              int moved = 0;
              while (moved < count && last.hasRoom()) {
                last.add(stage.peek(moved++));
              }
              return moved;
            });
    int total = 5_000;
    int sent = 0;
    while (handled.size() < total) {
      while (sent < total && first.hasRoom()) {
        first.add(sent++);
      }
      scheduler.turn();
      assertThat(sent - handled.size()).isEqualTo(first.depth() + last.depth());
    }
    assertThat(handled).isEqualTo(IntStream.range(0, total).boxed().toList());
  }

  private Stage<Integer> filled(Limits limits, int capacity, Stage.Handler<Integer> handler) {
    Stage<Integer> stage = new Scheduler(clock, limits).addStage("test", capacity, handler);
    IntStream.range(0, capacity).forEach(stage::add);
    return stage;
  }

  private Stage.Handler<Integer> costing(long eachNs) {
    return (_, count) -> {
      clock.advance(count * eachNs);
      return count;
    };
  }

  private int collect(Stage<Integer> stage, int count) {
    for (int i = 0; i < count; i++) {
      handled.add(stage.peek(i));
    }
    return count;
  }
}
