package io.millrace.storage.log;

import static io.millrace.storage.log.TestLog.SECOND_NS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.millrace.stages.Transport;
import io.millrace.storage.disk.Disks;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.disk.TestShard;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommitLogTest {
  private static final Path DIRECTORY = Path.of("/log");
  private static final LogSettings SETTINGS = new LogSettings(256 << 10, 1 << 20);

  private final SimulatedFileSystem files = new SimulatedFileSystem(1);

  private TestLog open() {
    TestLog log = new TestLog(new TestShard(files), DIRECTORY, SETTINGS);
    log.open(0, false);
    return log;
  }

  @AfterEach
  void noFileStaysOpen() {
    assertThat(files.openFiles()).isZero();
  }

  @Test
  void anUnusedLogTakesNoSpace() {
    open().close();
    assertThat(files.files(DIRECTORY)).isEmpty();
  }

  @Test
  void aLoneWriteGoesAtOnceAndABusyShardMakesLargeBatches() {
    try (TestLog log = open()) {
      log.commit(0, 130);
      log.append(1, 130);
      log.shard.scheduler.turn();
      log.commit(2, 130);
      assertThat(log.log.batches()).isEqualTo(3);

      for (int id = 0; id < 5000; id++) {
        log.append(id, 130);
        if (id % 20 == 19) {
          log.shard.scheduler.turn();
        }
      }
      log.shard.settle(0);
      assertThat(log.committed).hasSize(5003);
      assertThat(log.log.batches()).isLessThan(16);
    }
  }

  @Test
  void aSteadyLoadRecyclesSegmentsAndWritesEachByteOnce() {
    try (TestLog log = open()) {
      long warmBytes = 0;
      for (int id = 0; id < 400; id++) {
        warmBytes = id == 100 ? log.shard.disk.counters().writtenBytes() : warmBytes;
        log.commit(id, 16_000);
        if (id % 32 == 0) {
          log.log.release(log.log.position());
        }
      }
      assertThat(log.shard.disk.counters().writtenBytes() - warmBytes).isEqualTo(300 * 16_384);
      assertThat(files.usedBytes()).isLessThanOrEqualTo(5L * SETTINGS.segmentBytes());

      long mark = log.log.position();
      IntStream.range(0, 40).forEach(id -> log.commit(id, 16_000));
      assertThat(log.log.bytesSince(mark)).isEqualTo(40 * 16_384);

      log.log.release(log.log.position());
      log.log.deleteSpares();
      log.shard.settle(0);
      assertThat(files.files(DIRECTORY)).hasSizeLessThanOrEqualTo(2);
    }
  }

  @Test
  void aFullDiskRefusesWritesUntilThereIsSpace() {
    TestLog log = open();
    files.setCapacity(40 << 10);
    IntStream.range(0, 100).forEach(id -> log.commit(id, 100));
    assertThat(log.committed).hasSize(10);
    assertThat(log.failures).hasSize(90).allMatch(e -> e.getMessage().contains("disk is full"));
    assertThat(files.files(DIRECTORY)).hasSize(1);

    files.setCapacity(Long.MAX_VALUE);
    log.commit(100, 100);
    assertThat(log.committed).hasSize(11);
    files.crash();
    try (TestLog again = open()) {
      assertThat(again.replayed).isEqualTo(log.committed);
    }
  }

  @Test
  void aFailingDiskAcknowledgesNothingAndRecovers() {
    try (TestLog log = open()) {
      log.commit(0, 100);
      files.setErrorRate(1);
      IntStream.range(1, 6).forEach(id -> log.commit(id, 100));
      files.setErrorRate(0);
      log.commit(6, 100);
      log.shard.settle(SECOND_NS);
      assertThat(log.committed.values()).containsExactly(0, 6);
      assertThat(log.failures).hasSize(5).allMatch(e -> e.getMessage().contains("/log"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "THREADS"})
  void recordsUpToTheLimitSurviveOnARealDisk(Disks.Preference preference, @TempDir Path directory) {
    Supplier<TestLog> start =
        () -> new TestLog(new TestShard(Transport.best(), preference), directory, SETTINGS);
    TestLog first = start.get();
    first.open(0, false);
    first.shard.await(
        () -> {
          assertThatIllegalStateException()
              .isThrownBy(() -> first.append(1, CommitLog.MAX_RECORD_BYTES + 1));
          first.append(2, CommitLog.MAX_RECORD_BYTES);
          assertThat(first.log.hasRoom(4)).isFalse();
          return first.log.close();
        });
    first.close();
    try (TestLog second = start.get()) {
      second.open(0, false);
      assertThat(second.replayed).hasSize(1).isEqualTo(first.committed);
    }
  }
}
