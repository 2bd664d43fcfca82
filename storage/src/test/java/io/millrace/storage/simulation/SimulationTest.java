package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.storage.disk.SimulatedFileSystem.Sync;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs seeds of the {@link Simulation}. {@code -Dmillrace.simulation.seeds=N} runs more of them,
 * and {@code -Dmillrace.simulation.first=S -Dmillrace.simulation.seeds=1} replays one.
 */
final class SimulationTest {
  private static final long FIRST = Long.getLong("millrace.simulation.first", 0);
  private static final long SEEDS = Long.getLong("millrace.simulation.seeds", 50);

  @Test
  void losesAndResurrectsNothing() {
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      try {
        new Simulation(seed).run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + " failed: " + e.getMessage(), e);
      }
    }
  }

  @Test
  void aSeedReplaysExactly() {
    assertThat(new Simulation(7).run())
        .isEqualTo(new Simulation(7).run())
        .isNotEqualTo(new Simulation(8).run());
  }

  @Test
  void failsOnLeakedNativeMemory() {
    Fixture db = new Fixture();
    db.start();
    db.node.allocator.allocate(1);
    assertThatThrownBy(db::close).hasMessageContaining("leaked native bytes");
    db.node.kill(false);
  }

  @ParameterizedTest
  @EnumSource(Sync.class)
  void failsOnceASyncIsTakenOut(Sync sync) {
    assertThatThrownBy(
            () -> {
              for (long seed = 0; seed < 30; seed++) {
                Simulation simulation = new Simulation(seed);
                simulation.files.ignore(sync);
                simulation.run();
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageFindingMatch("shows timestamp|damaged|missing|no such file");
  }
}
