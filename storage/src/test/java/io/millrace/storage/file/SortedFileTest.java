package io.millrace.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Sharding;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.DiskCounters;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.file.TestFiles.Reading;
import io.millrace.storage.merge.Step;
import io.millrace.storage.model.Cell;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Item;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.ListCursor;
import io.millrace.storage.model.Model;
import io.millrace.storage.model.MutationGenerator;
import io.millrace.storage.model.Partition;
import io.millrace.storage.row.Mutation;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortedFileTest {
  private static final List<String> COMPRESSORS =
      List.of("NoopCompressor", "LZ4Compressor", "ZstdCompressor");
  private static final TableSettings ONE_FILE = TestFiles.settings("LZ4Compressor", Long.MAX_VALUE);
  private static final Key START = new Key(Long.MIN_VALUE, "");

  static LongStream seeds() {
    return TestFiles.seeds(24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesBackWhatWasWrittenFromAnyPositionInEitherDirection(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int partitions = 1 << random.nextInt(8);
    MutationGenerator generator =
        new MutationGenerator(seed, partitions, 2000 / partitions, 1 << random.nextInt(6, 16));
    Model model = new Model();
    for (int i = 0; i < 600; i++) {
      model.apply(generator.next(1000 + random.nextInt(600), 50));
    }
    List<Partition> all =
        model.all().stream().filter(partition -> !partition.items().isEmpty()).toList();
    TableSettings settings =
        TestFiles.settings(COMPRESSORS.get((int) (seed % 3)), 1L << random.nextInt(12, 22));
    try (TestFiles files =
        new TestFiles(
            new SimulatedFileSystem(seed), random.nextInt(2) << 20, random.nextInt(2) << 20)) {
      List<SortedFile> written = files.write(all, settings);
      List<SortedFile> open = random.nextBoolean() ? written : files.reopen(written);
      FileSet set = FileSet.EMPTY.with(open);
      assertThat(set.runCount()).isEqualTo(1);
      assertThat(set.partitions()).isEqualTo(all.size());
      assertThat(set.run(0).minTimestamp())
          .isEqualTo(ListCursor.timestamps(all).min().orElseThrow());
      assertThat(set.run(0).maxTimestamp())
          .isEqualTo(ListCursor.timestamps(all).max().orElseThrow());
      for (Key key : generator.keys()) {
        try (Reading point = files.point(set.run(0), key)) {
          point.steps.verify(
              all.stream().filter(partition -> partition.key().equals(key)).toList(),
              generator,
              random);
        }
      }
      for (int scans = 0; scans < 4; scans++) {
        Key from = scans == 0 ? START : generator.key();
        long last = scans == 0 ? Long.MAX_VALUE : generator.key().token();
        try (Reading scan = files.scan(set.run(0), from, last)) {
          scan.steps.verify(
              all.stream()
                  .filter(p -> p.key().compareTo(from) >= 0 && p.key().token() <= last)
                  .toList(),
              generator,
              random);
        }
      }
      open.forEach(SortedFile::release);
    }
  }

  @Test
  void aPointReadCostsOnePageAndAnAbsentKeyAlmostNone() {
    List<Partition> all = TestFiles.narrow(1, 20_000, 100);
    try (TestFiles files = new TestFiles(1)) {
      SortedFile file = files.write(all, ONE_FILE).getFirst();
      Run run = FileSet.EMPTY.with(List.of(file)).run(0);
      DiskCounters disk = files.shard.disk.counters();
      for (int i = 0; i < all.size(); i += 10) {
        try (Reading point = files.point(run, all.get(i).key())) {
          assertThat(point.steps.drain()).containsExactly(all.get(i));
        }
      }
      assertThat(disk.reads()).isEqualTo(2000);
      assertThat(disk.readBytes()).isLessThan(2000 * 4200);
      long passed =
          new SplittableRandom(2)
              .longs(100_000)
              .filter(token -> run.find(token, 0, 0) != null)
              .count();
      assertThat(passed).isLessThan(1000);
      assertThat(files.context.indexes.bytes()).isLessThan(2L * all.size());
      file.release();
    }
  }

  @Test
  void indexMemoryStaysWithinItsBudgetAndRestartedReadsStillEnd() {
    List<Partition> all = TestFiles.narrow(3, 5000, 1000);
    try (TestFiles files = new TestFiles(new SimulatedFileSystem(3), 0, 12_000)) {
      SortedFile file = files.write(all, ONE_FILE).getFirst();
      Run run = FileSet.EMPTY.with(List.of(file)).run(0);
      assertThat(file.sections.length).isGreaterThan(4);
      SplittableRandom random = new SplittableRandom(3);
      List<Partition> wanted = random.ints(50, 0, all.size()).mapToObj(all::get).toList();
      List<Reading> readings =
          wanted.stream().map(partition -> files.point(run, partition.key())).toList();
      int found = 0;
      // Each read needs a section and then a block, and the others evict its section in between.
      for (int attempt = 0; attempt < 4; attempt++) {
        for (int i = 0; i < readings.size(); i++) {
          Reading reading = readings.get(i);
          Key key = wanted.get(i).key();
          reading.loader.trim();
          reading.cursor.openPoint(file, reading.loader, key.token(), reading.key, key.length());
          Step step = reading.cursor.nextPartition();
          if (attempt == 3 && step == Step.FOUND) {
            assertThat(reading.steps.entries(2)).isEqualTo(wanted.get(i).items());
            found++;
          }
          reading.cursor.close();
          assertThat(files.context.indexes.bytes()).isLessThanOrEqualTo(12_000);
        }
        files.shard.settle(0);
      }
      assertThat(found).isEqualTo(wanted.size());
      readings.forEach(Reading::close);
      file.release();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSliceOfAHugePartitionReadsLittle(boolean reversed) {
    SplittableRandom random = new SplittableRandom(4);
    List<Item> rows =
        IntStream.range(0, 40_000).<Item>mapToObj(i -> TestFiles.row(i, random, 100)).toList();
    Partition huge = new Partition(new Key(7, "07"), rows);
    try (TestFiles files = new TestFiles(4);
        NativeBuffer target = new NativeBuffer(files.shard.allocator, 64)) {
      SortedFile file = files.write(List.of(huge), ONE_FILE).getFirst();
      try (Reading point = files.point(FileSet.EMPTY.with(List.of(file)).run(0), huge.key())) {
        String middle = Item.rowKey(23_456);
        Codec.load(target, middle);
        while (point.cursor.nextPartition() == Step.BLOCKED) {
          point.await();
        }
        while (point.cursor.seek(target.address(), target.length(), reversed) == Step.BLOCKED) {
          point.await();
        }
        assertThat(point.steps.entries(100))
            .isEqualTo(huge.beyond(middle, reversed).subList(0, 100));
        assertThat(files.shard.disk.counters().reads()).isLessThanOrEqualTo(4);
        assertThat(point.steps.entries(Integer.MAX_VALUE)).hasSize(reversed ? 23_356 : 16_443);
      }
      file.release();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"NoopCompressor", "LZ4Compressor", "ZstdCompressor"})
  void holdsHugeRowsAndKeys(String compressor) {
    Cells huge = Cells.of(Item.rowKey(1), Cell.of(1, "", 5, "ab".repeat(3 << 20)));
    SplittableRandom random = new SplittableRandom(5);
    List<Item> rows =
        IntStream.range(0, 6000).<Item>mapToObj(i -> TestFiles.row(i, random, 100)).toList();
    List<Partition> all =
        List.of(
            Partition.of(
                new Key(1, "01"), TestFiles.row(0, random, 10), huge, TestFiles.row(2, random, 10)),
            new Partition(new Key(1, "02".repeat(Mutation.MAX_KEY_BYTES)), rows));
    try (TestFiles files = new TestFiles(5)) {
      List<SortedFile> open = files.reopen(files.write(all, TestFiles.settings(compressor, 1)));
      assertThat(files.readAll(FileSet.EMPTY.with(open))).isEqualTo(all);
      assertThat(open.getFirst().bytes())
          .isLessThan(compressor.startsWith("Noop") ? 5 << 20 : 1 << 20);
      open.forEach(SortedFile::release);
    }
  }

  @Test
  void servesOnlyItsStripesAndFromItsFirstToken() {
    List<Partition> all = TestFiles.narrow(6, 2000, 10);
    try (TestFiles files = new TestFiles(6)) {
      SortedFile whole = files.write(all, ONE_FILE).getFirst();
      SortedFile half =
          files.shard.await(
              () -> SortedFile.open(files.context, whole.path(), 99, Long.MIN_VALUE, -1));
      assertThat(whole.isShared()).isFalse();
      assertThat(half.isShared()).isTrue();
      FileSet set = FileSet.of(List.of(new LiveFile(half, 0)));
      List<Partition> served =
          all.stream()
              .filter(p -> p.key().token() >= 0 && Sharding.shardOf(p.key().token(), 2) == 1)
              .toList();
      assertThat(files.readAll(set)).isEqualTo(served);
      assertThat(all.stream().filter(p -> set.run(0).find(p.key().token(), 0, 0) != null))
          .isEqualTo(served);
      whole.release();
      half.release();
    }
  }

  @Test
  void aReadThatIsGivenUpInFlightLeaksNothingAndWakesNobody() {
    try (TestFiles files = new TestFiles(7)) {
      SortedFile file = files.write(TestFiles.narrow(7, 10, 10), ONE_FILE).getFirst();
      AtomicInteger wakes = new AtomicInteger();
      Loader loader = new Loader(wakes::incrementAndGet);
      try (FileCursor cursor = new FileCursor(files.context)) {
        cursor.openScan(
            FileSet.EMPTY.with(List.of(file)).run(0), loader, Long.MIN_VALUE, 0, 0, Long.MAX_VALUE);
        assertThat(cursor.nextPartition()).isEqualTo(Step.BLOCKED);
      }
      loader.release();
      file.delete();
      files.shard.settle(0);
      assertThat(wakes).hasValue(0);
      assertThat(files.system.files(TestFiles.DIRECTORY)).isEmpty();
    }
  }
}
