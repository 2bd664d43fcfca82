package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
  private static final long SECOND_NS = 1_000_000_000;

  private final ManualClock clock = new ManualClock(5_000, 0);
  private final Scheduler scheduler = new Scheduler(clock, Limits.DEFAULT);
  private final List<String> events = new ArrayList<>();

  @Test
  void anItemCrossesThePipelineBeforeTheOneFlushOfItsTurn() {
    scheduler.addFlusher(() -> note("flush", 0));
    Stage<String> back = scheduler.addStage("back", 1, (_, count) -> note("back", count));
    Stage<String> front =
        scheduler.addStage(
            "front",
            1,
            (stage, count) -> {
              back.add(stage.peek(0));
              return note("front", count);
            });
    front.add("item");
    assertThat(scheduler.turn()).isEqualTo(2);
    assertThat(events).containsExactly("front", "back", "flush");
    assertThat(scheduler.stages()).containsExactly(front, back);
    assertThat(scheduler.turn()).isZero();
  }

  @Test
  void timersRunWhenDueInOrderOfTimeThenOfScheduling() {
    scheduler.schedule(200, () -> events.add("late"));
    scheduler.schedule(100, () -> events.add("first"));
    scheduler.schedule(100, () -> events.add("second"));
    clock.advance(99);
    assertThat(scheduler.turn()).isZero();
    assertThat(scheduler.nextTimerDelayNs()).isEqualTo(1);
    clock.advance(500);
    assertThat(scheduler.nextTimerDelayNs()).isZero();
    assertThat(scheduler.turn()).isEqualTo(3);
    assertThat(events).containsExactly("first", "second", "late");
    assertThat(scheduler.nextTimerDelayNs()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void workThatRenewsItselfCannotHoldTheTurn() {
    repeat(action -> scheduler.schedule(0, action));
    assertThat(scheduler.turn()).isEqualTo(1);
    repeat(scheduler);
    assertThat(scheduler.turn()).isEqualTo(1 + Limits.DEFAULT.maxBatch());
  }

  @Test
  void wallTimeIsReadOnceATurn() {
    clock.advance(SECOND_NS);
    assertThat(scheduler.epochMillis()).isEqualTo(5_000);
    scheduler.turn();
    assertThat(scheduler.epochMillis()).isEqualTo(6_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 200, 1000, 3000})
  void aBusyCoreIsDividedByShares(int shares) {
    keepBusy();
    Task task = new Task(shares);
    runFor(SECOND_NS);
    double expected = (double) shares / (shares + BackgroundTask.FOREGROUND_SHARES);
    assertThat((double) task.usedNs / SECOND_NS).isCloseTo(expected, within(0.01));
    assertThat(task.longestStepNs).isLessThanOrEqualTo(Limits.DEFAULT.quotaNs());
  }

  @Test
  void tasksOnABusyCoreRunInProportionToEachOther() {
    keepBusy();
    Task small = new Task(100);
    Task large = new Task(300);
    runFor(SECOND_NS);
    assertThat((double) large.usedNs / small.usedNs).isBetween(2.0, 4.0);
  }

  @Test
  void anIdleCoreGoesWhollyToBackgroundWork() {
    Task small = new Task(1);
    Task large = new Task(1000);
    runFor(SECOND_NS);
    assertThat(small.usedNs + large.usedNs).isGreaterThanOrEqualTo(SECOND_NS);
    assertThat(small.usedNs).isPositive().isLessThan(large.usedNs);
  }

  @Test
  void aWaitingTaskNeitherRunsNorSavesUp() {
    Task task = new Task(0);
    assertThat(scheduler.turn()).isZero();
    keepBusy();
    runFor(SECOND_NS);
    assertThat(task.usedNs).isZero();
    task.shares = 100;
    runFor(SECOND_NS / 100);
    assertThat(task.usedNs).isBetween(SECOND_NS / 2000, SECOND_NS / 1000);
  }

  private int note(String event, int work) {
    events.add(event);
    return work;
  }

  private static void repeat(Executor executor) {
    executor.execute(() -> repeat(executor));
  }

  private void keepBusy() {
    scheduler.addPoller(
        () -> {
          clock.advance(10_000);
          return 1;
        });
  }

  private void runFor(long durationNs) {
    long endNs = clock.nanoTime() + durationNs;
    while (clock.nanoTime() < endNs) {
      assertThat(scheduler.turn()).isPositive();
    }
  }

  /** Uses all the time that it is given. */
  private final class Task implements BackgroundTask {
    int shares;
    long usedNs;
    long longestStepNs;

    Task(int shares) {
      this.shares = shares;
      scheduler.addBackground(this);
    }

    @Override
    public int shares() {
      return shares;
    }

    @Override
    public void step(long deadlineNs) {
      long stepNs = deadlineNs - clock.nanoTime();
      clock.advance(stepNs);
      usedNs += stepNs;
      longestStepNs = Math.max(longestStepNs, stepNs);
    }
  }
}
