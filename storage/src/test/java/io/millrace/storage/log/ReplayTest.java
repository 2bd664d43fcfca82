package io.millrace.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.StorageException;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.disk.TestShard;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each record here is a batch of two blocks, and four of them fill a segment. */
class ReplayTest {
  private static final Path DIRECTORY = Path.of("/log");
  private static final int RECORDS = 12;
  private static final int LENGTH = 6000;

  private final SimulatedFileSystem files = new SimulatedFileSystem(1);
  private TestLog first;
  private List<Long> positions;

  private TestLog start() {
    return new TestLog(new TestShard(files), DIRECTORY, new LogSettings(32 << 10, 0));
  }

  @BeforeEach
  void write() {
    first = start();
    first.open(0, false);
    IntStream.range(0, RECORDS).forEach(id -> first.commit(id, LENGTH));
    positions = List.copyOf(first.committed.keySet());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4, 8, 16, 24, 32, 36, 40, 44, 5000})
  void damageToAnyBatchIsReportedAndSalvageKeepsTheRest(int at) {
    first.close();
    for (int id = 0; id < RECORDS; id++) {
      Path file = file(id);
      byte[] whole = files.read(file);
      files.damage(file, offset(id) + at);
      assertLoses(List.of(id), file + " is damaged at offset " + offset(id) + ",");
      files.write(file, whole);
    }
  }

  @Test
  void damageAcrossSegmentsNamesBoth() {
    first.close();
    int id = IntStream.range(2, RECORDS).filter(i -> offset(i) == 0).findFirst().orElseThrow();
    files.damage(file(id - 1), offset(id - 1));
    files.damage(file(id), 0);
    assertLoses(
        List.of(id - 1, id),
        "%s is damaged at offset 0, up to offset 8192, and anything between offset %d of %s"
            .formatted(file(id), offset(id - 1), file(id - 1)));
  }

  @Test
  void aTornTailIsDropped() {
    files.crash();
    files.damage(file(RECORDS - 1), offset(RECORDS - 1) + 5000);
    try (TestLog log = start()) {
      assertThat(log.open(0, false).faults()).isEmpty();
      assertThat(log.replayed).isEqualTo(first.committed.headMap(positions.getLast()));
    }
  }

  @Test
  void aPauseSealsTheLastBatch() {
    first.shard.settle(TestLog.SECOND_NS);
    first.shard.settle(TestLog.SECOND_NS);
    files.crash();
    files.damage(file(RECORDS - 1), offset(RECORDS - 1) + 5000);
    assertLoses(List.of(RECORDS - 1), "is damaged");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void aMissingSegmentIsReported(int id) {
    first.close();
    Path file = file(id);
    List<Integer> lost =
        IntStream.range(0, RECORDS).filter(i -> file(i).equals(file)).boxed().toList();
    files.delete(file);
    assertLoses(lost, "is missing from /log");
  }

  @Test
  void damageBelowTheStartDoesNotMatter() {
    first.close();
    files.damage(file(5), offset(5));
    try (TestLog log = start()) {
      log.open(positions.get(6), false);
      assertThat(log.replayed).isEqualTo(first.committed.tailMap(positions.get(6)));
    }
  }

  @Test
  void aNewerFormatIsRefusedEvenInSalvage() {
    first.close();
    byte[] bytes = files.read(file(0));
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(4, 2);
    CRC32C crc = new CRC32C();
    crc.update(bytes, 4, Batch.HEADER - 4);
    files.write(file(0), header.putInt(0, (int) crc.getValue()).array());
    try (TestLog log = start()) {
      assertThatThrownBy(() -> log.open(0, true)).hasMessageContaining("has log format 2");
    }
  }

  @Test
  void aBatchThatWasMadeWithoutTheSaltIsNotReplayed() {
    files.crash();
    Path file = file(RECORDS - 1);
    int end = offset(RECORDS - 1) + Batch.size(LENGTH);
    byte[] bytes = Arrays.copyOf(files.read(file), end + Disk.BLOCK);
    try (BlockBuffer forged = new BlockBuffer(new Allocator(), Disk.BLOCK)) {
      Batch.putRecord(forged.address() + Batch.HEADER, 0, forged.address(), 4);
      Batch.finish(forged, 8, 0, first.log.position(), first.log.position());
      Memory.copy(forged.address(), bytes, end, Disk.BLOCK);
    }
    files.write(file, bytes);
    try (TestLog log = start()) {
      log.open(0, false);
      assertThat(log.replayed).isEqualTo(first.committed);
    }
  }

  private void assertLoses(List<Integer> ids, String report) {
    try (TestLog log = start()) {
      assertThatThrownBy(() -> log.open(0, false))
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll(report, "storage.salvage");
    }
    Map<Long, Integer> rest = new TreeMap<>(first.committed);
    rest.values().removeAll(ids);
    try (TestLog log = start()) {
      assertThat(log.open(0, true).faults()).singleElement().asString().contains(report);
      assertThat(log.replayed).isEqualTo(rest);
    }
  }

  private Path file(int id) {
    String prefix = "/log/%08x-".formatted(SegmentName.sequenceOf(positions.get(id)));
    return files.files(DIRECTORY).stream()
        .filter(file -> file.toString().startsWith(prefix))
        .findFirst()
        .orElseThrow();
  }

  private int offset(int id) {
    return SegmentName.offsetOf(positions.get(id)) - Batch.HEADER;
  }
}
