package io.millrace.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.millrace.storage.StorageException;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.disk.SimulatedFileSystem.Sync;
import io.millrace.storage.disk.TestShard;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random appends, releases, faults and crashes lose no committed record and look like no damage.
 */
class LogCrashTest {
  private static final Path DIRECTORY = Path.of("/log");
  private static final int SEEDS = Integer.getInteger("millrace.log.seeds", 150);

  @Test
  void committedRecordsSurvive() {
    for (long seed = 0; seed < SEEDS; seed++) {
      Run run = new Run(seed);
      assertThatCode(run::run).as("seed %d", seed).doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNCHRONOUS_WRITE", "DIRECTORY"})
  void theyDoNotWithoutASync(Sync sync) {
    assertThatCode(
            () -> {
              for (long seed = 0; seed < 50; seed++) {
                Run run = new Run(seed);
                run.files.ignore(sync);
                run.run();
              }
            })
        .isInstanceOfAny(AssertionError.class, StorageException.class);
  }

  private static final class Run {
    final SimulatedFileSystem files;
    private final SplittableRandom random;
    private final LogSettings settings;
    private final TreeMap<Long, Integer> expected = new TreeMap<>();
    private long start;
    private int nextId;

    Run(long seed) {
      files = new SimulatedFileSystem(seed);
      random = new SplittableRandom(~seed);
      settings = new LogSettings(16_384 << random.nextInt(4), random.nextInt(400_000));
    }

    void run() {
      for (int life = 0; life < 8; life++) {
        TestLog log = new TestLog(new TestShard(files), DIRECTORY, settings);
        log.open(start, false);
        assertThat(log.replayed.entrySet().containsAll(expected.tailMap(start).entrySet()))
            .as("every committed record is replayed")
            .isTrue();
        assertThat(log.replayed.headMap(start)).isEmpty();
        assertThat(new HashSet<>(log.replayed.values())).hasSameSizeAs(log.replayed.values());
        int appended = work(log);
        switch (random.nextInt(4)) {
          case 0 -> {
            log.close();
            assertThat(log.committed.size() + log.failures.size()).isEqualTo(appended);
            assertThat(files.openFiles()).isZero();
          }
          case 1 -> files.killProcess();
          default -> files.crash();
        }
        expected.putAll(log.committed);
        files.setErrorRate(0);
        files.setCapacity(Long.MAX_VALUE);
      }
    }

    private int work(TestLog log) {
      int firstId = nextId;
      for (int step = random.nextInt(400); step > 0; step--) {
        int choice = random.nextInt(200);
        if (choice < 50) {
          append(log);
        } else if (choice < 53) {
          start = random.nextBoolean() ? log.log.position() : someCommitted(log);
          log.log.release(start);
        } else if (choice == 53) {
          files.setErrorRate(random.nextBoolean() ? 0 : random.nextDouble(0.4));
        } else if (choice == 54) {
          files.setCapacity(files.usedBytes() + random.nextInt(200_000));
        } else if (choice == 55) {
          log.shard.settle(TestLog.SECOND_NS);
        } else {
          log.shard.scheduler.turn();
        }
      }
      return nextId - firstId;
    }

    private long someCommitted(TestLog log) {
      List<Long> positions = List.copyOf(log.committed.tailMap(start).keySet());
      return positions.isEmpty() ? start : positions.get(random.nextInt(positions.size()));
    }

    private void append(TestLog log) {
      int length = 4 + random.nextInt(random.nextInt(1500) == 0 ? 1_500_000 : 4000);
      if (log.log.hasRoom(length)) {
        log.append(nextId++, length);
      }
    }
  }
}
