package io.millrace.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.storage.StorageException;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.model.Deletion;
import io.millrace.storage.model.Item;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.ListCursor;
import io.millrace.storage.model.Partition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FileFaultTest {
  private static final TableSettings ONE_FILE = TestFiles.settings("LZ4Compressor", Long.MAX_VALUE);
  private static final TableSettings SMALL_FILES = TestFiles.settings("LZ4Compressor", 600_000);

  static LongStream seeds() {
    return TestFiles.seeds(20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void damageIsReportedAndNeverServedAndTheRestIsSalvaged(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Partition> all =
        IntStream.range(0, 6).mapToObj(token -> withRanges(token, random)).toList();
    try (TestFiles files = new TestFiles(seed)) {
      SortedFile file = files.write(all, ONE_FILE).getFirst();
      assertThat(files.shard.await(() -> Verifier.verify(files.context, file))).isEmpty();
      Section section = file.sections[0];
      int blocks = IndexNode.count(section.index());
      List<Long> damaged =
          random
              .ints(0, blocks)
              .distinct()
              .limit(1 + seed % 6)
              .sorted()
              .mapToObj(section::blockOffset)
              .toList();
      damaged.forEach(offset -> files.system.damage(file.path(), offset + random.nextInt(40)));

      assertThatThrownBy(() -> files.readAll(FileSet.EMPTY.with(List.of(file))))
          .isInstanceOf(StorageException.class)
          .hasMessageContaining(file.path() + " is damaged at offset " + damaged.getFirst());
      List<String> faults = files.shard.await(() -> Verifier.verify(files.context, file));
      assertThat(faults)
          .zipSatisfy(
              damaged, (fault, offset) -> assertThat(fault).contains("offset " + offset + ":"));

      Salvage.Result saved =
          files.shard.await(
              () ->
                  Salvage.rewrite(
                      files.context, new LiveFile(file, Long.MIN_VALUE), files, ONE_FILE));
      assertThat(saved.losses()).isEqualTo(faults);
      long rows = 0;
      try (TestFiles.Reading scan =
          files.scan(
              FileSet.EMPTY.with(saved.files()).run(0),
              new Key(Long.MIN_VALUE, ""),
              Long.MAX_VALUE)) {
        for (Partition partition : scan.steps.drain()) {
          rows += checkSalvaged(partition, all.get((int) partition.key().token()));
        }
      }
      assertThat(rows).isGreaterThanOrEqualTo(6 * 100 - damaged.size() * 14L);
      saved.files().forEach(SortedFile::release);
      file.release();
    }
  }

  @Test
  void aDamagedIndexLosesNoData() {
    List<Partition> all = TestFiles.narrow(1, 3000, 1000);
    try (TestFiles files = new TestFiles(1)) {
      SortedFile file = files.reopen(files.write(all, ONE_FILE)).getFirst();
      files.system.damage(file.path(), file.sections[0].offset + 100);
      try (TestFiles.Reading point =
          files.point(FileSet.EMPTY.with(List.of(file)).run(0), all.getFirst().key())) {
        assertThatThrownBy(point.steps::drain)
            .hasMessageContaining("offset " + file.sections[0].offset);
      }
      Salvage.Result saved =
          files.shard.await(
              () ->
                  Salvage.rewrite(
                      files.context, new LiveFile(file, Long.MIN_VALUE), files, SMALL_FILES));
      assertThat(saved.losses()).hasSize(1);
      assertThat(files.readAll(FileSet.EMPTY.with(saved.files()))).isEqualTo(all);
      saved.files().forEach(SortedFile::release);
      file.release();
    }
  }

  @Test
  void everyChangedByteIsFoundOrIsPadding() {
    try (TestFiles files = new TestFiles(2)) {
      SortedFile file = files.write(TestFiles.narrow(2, 3, 20), ONE_FILE).getFirst();
      byte[] sound = files.system.read(file.path());
      int rootEnd =
          (int) littleEndian(sound).getLong(sound.length - 32)
              + littleEndian(sound).getInt(sound.length - 24);
      for (int offset = 0;
          offset < sound.length;
          offset = offset == rootEnd - 1 ? sound.length - 32 : offset + 1) {
        Path copy = files.path(100);
        files.system.write(copy, sound);
        SortedFile open = files.open(copy);
        files.system.damage(copy, offset);
        assertThat(files.shard.await(() -> Verifier.verify(files.context, open)))
            .as("offset %d", offset)
            .isNotEmpty();
        open.release();
      }
      file.release();
    }
  }

  @Test
  void refusesAFileThatIsCutShortOrNewer() {
    try (TestFiles files = new TestFiles(3)) {
      SortedFile file = files.write(TestFiles.narrow(3, 100, 100), ONE_FILE).getFirst();
      byte[] bytes = files.system.read(file.path());
      file.release();
      for (int length : new int[] {0, 100, Disk.BLOCK}) {
        files.system.write(file.path(), Arrays.copyOf(bytes, length));
        assertThatThrownBy(() -> files.open(file.path()))
            .isInstanceOf(StorageException.class)
            .hasMessageContaining(file.path() + " is damaged");
      }
      int footer = bytes.length - Trailer.FOOTER_BYTES;
      littleEndian(bytes).putInt(footer + 16, Trailer.VERSION + 1);
      CRC32C crc = new CRC32C();
      crc.update(bytes, footer, 20);
      littleEndian(bytes).putInt(footer + 20, (int) crc.getValue());
      files.system.write(file.path(), bytes);
      assertThatThrownBy(() -> files.open(file.path()))
          .isInstanceOf(UnsupportedFormatException.class);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aWriteIsDurableOrLeavesNothing(long seed) {
    List<Partition> all = TestFiles.narrow(seed, 200, 8000);
    SimulatedFileSystem system = new SimulatedFileSystem(seed);
    List<SortedFile> written = List.of();
    try (TestFiles files = new TestFiles(system, 0, 1 << 20)) {
      if (seed % 2 == 0) {
        system.setCapacity(seed % 20 * 120_000);
      } else {
        system.setErrorRate(0.05);
      }
      try {
        written = files.write(all, SMALL_FILES);
        written.forEach(SortedFile::release);
      } catch (DiskException e) {
        files.shard.settle(0);
        assertThat(!e.isFull() || system.files(TestFiles.DIRECTORY).isEmpty())
            .as("the space is free again")
            .isTrue();
      }
    }
    system.setErrorRate(0);
    system.crash();
    try (TestFiles files = new TestFiles(system, 0, 1 << 20)) {
      List<SortedFile> open = written.stream().map(file -> files.open(file.path())).toList();
      assertThat(files.readAll(FileSet.EMPTY.with(open)))
          .isEqualTo(open.isEmpty() ? List.of() : all);
      open.forEach(SortedFile::release);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCancelledWriteLeavesNothing(long seed) {
    try (TestFiles files = new TestFiles(seed);
        ListCursor source =
            new ListCursor(files.shard.allocator, TestFiles.narrow(seed, 200, 8000), () -> false)) {
      WriteJob job = new WriteJob(files.context, source, files, SMALL_FILES);
      while (source.entriesGiven() < seed % 21 * 10) {
        job.step(0);
        files.shard.scheduler.turn();
      }
      job.cancel();
      assertThatThrownBy(() -> files.shard.await(job::result))
          .isInstanceOf(CancellationException.class);
      files.shard.settle(0);
      assertThat(files.system.files(TestFiles.DIRECTORY)).isEmpty();
    }
  }

  /** A hundred rows of 300 bytes, among bounds that open, change and close older deletions. */
  private static Partition withRanges(int token, SplittableRandom random) {
    List<Item> items = new ArrayList<>();
    Deletion open = Deletion.NONE;
    for (int row = 0; row < 100; row++) {
      Deletion next = random.nextInt(4) == 0 ? Deletion.NONE : new Deletion(row, 9);
      if (random.nextInt(1 + token * 4) == 0 && !next.equals(open)) {
        items.add(new Edge(Item.boundKey(row, false), open, next));
        open = next;
      }
      items.add(TestFiles.row(row, random, 300));
    }
    if (!open.equals(Deletion.NONE)) {
      items.add(new Edge(Item.boundKey(100, false), open, Deletion.NONE));
    }
    return new Partition(new Key(token, "0" + token), items);
  }

  /** Bounds pair up, each saved row lies under the deletion that it did, and no deletion grew. */
  private static long checkSalvaged(Partition saved, Partition original) {
    assertThat(saved.items().stream().map(Item::key).toList()).isSorted().doesNotHaveDuplicates();
    Deletion open = Deletion.NONE;
    for (Item item : saved.items()) {
      if (item instanceof Edge edge) {
        assertThat(edge.before()).isEqualTo(open);
        open = edge.after();
      } else {
        assertThat(original.items()).contains(item);
        assertThat(open).isEqualTo(original.openBeyond(item.key(), false));
      }
    }
    assertThat(open).isEqualTo(Deletion.NONE);
    for (int row = 0; row < 100; row++) {
      String key = Item.rowKey(row);
      assertThat(saved.openBeyond(key, false)).isIn(Deletion.NONE, original.openBeyond(key, false));
    }
    return saved.items().stream().filter(Cells.class::isInstance).count();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
