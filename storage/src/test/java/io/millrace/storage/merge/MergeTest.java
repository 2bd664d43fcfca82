package io.millrace.storage.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.NativeBuffer;
import io.millrace.storage.model.Cell;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Cursors;
import io.millrace.storage.model.Deletion;
import io.millrace.storage.model.Item;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.ListCursor;
import io.millrace.storage.model.Model;
import io.millrace.storage.model.MutationGenerator;
import io.millrace.storage.model.NativeTest;
import io.millrace.storage.model.Partition;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergeTest extends NativeTest {
  private static final Key KEY = new Key(1, "01");
  private static final String ROW = Item.rowKey(1);

  private final Merge merge = closeLater(new Merge(allocator));

  @Test
  void agreesWithTheModelHoweverWritesAreSpreadAndSourcesBlock() {
    forSeeds(
        300,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          int rows = seed % 20 == 0 ? 600 : 1 + random.nextInt(20);
          var generator = new MutationGenerator(seed, rows > 20 ? 1 : 4, rows, 200);
          Model whole = new Model();
          List<Model> parts = Stream.generate(Model::new).limit(1 + random.nextInt(6)).toList();
          int writes = 4 * rows + 10;
          boolean layered = random.nextBoolean();
          for (int i = 0; i < writes; i++) {
            Partition mutation = generator.next(i / 4 - 5, 1000);
            whole.apply(mutation);
            int part = layered ? i * parts.size() / writes : random.nextInt(parts.size());
            parts.get(part).apply(mutation);
          }
          merge.clear();
          for (Model part : parts) {
            merge.add(
                closeLater(new ListCursor(allocator, part.all(), () -> random.nextInt(4) == 0)));
          }
          new Cursors(merge).verify(whole.all(), generator, random);
        });
  }

  @Test
  void runsMergeAsTheModelDoes() {
    RunMerger merger = closeLater(new RunMerger(allocator));
    NativeBuffer run = closeLater(new NativeBuffer(allocator, 64));
    forSeeds(
        150,
        seed -> {
          var generator = new MutationGenerator(seed, 1, 1 + (int) (seed % 5) * 5, 300);
          Model model = new Model();
          for (int i = 0; i < 20; i++) {
            Partition mutation = generator.next(i / 2, 1000);
            run.clear();
            Codec.writeItems(run, model.get(mutation.key()).items());
            int split = run.length();
            Codec.writeItems(run, mutation.items());
            model.apply(mutation);
            int length =
                merger.merge(run.address(), split, run.address() + split, run.length() - split);
            assertThat(Codec.readRun(merger.address(), length))
                .isEqualTo(model.get(mutation.key()).items());
          }
        });
  }

  @Test
  void tiesGoToTombstoneThenExpiryThenValue() {
    List<Cell> weakestFirst =
        List.of(
            Cell.tombstone(0, "", 4, 900),
            Cell.of(0, "", 5, ""),
            Cell.of(0, "", 5, "7f"),
            Cell.of(0, "", 5, "80"),
            Cell.of(0, "", 5, "02").expiring(10, 100),
            Cell.of(0, "", 5, "01").expiring(11, 100),
            Cell.tombstone(0, "", 5, 50),
            Cell.tombstone(0, "", 5, 51),
            Cell.of(0, "", 6, "00"));
    for (int winner = 1; winner < weakestFirst.size(); winner++) {
      Cells stronger = Cells.of(ROW, weakestFirst.get(winner));
      for (Cell loser : weakestFirst.subList(0, winner)) {
        assertThat(merged(stronger, Cells.of(ROW, loser))).containsExactly(stronger);
        assertThat(merged(Cells.of(ROW, loser), stronger)).containsExactly(stronger);
      }
    }
  }

  @Test
  void collectionTombstoneClearsOnlyItsColumnUpToItsTimestamp() {
    Cell cleared = Cell.tombstone(1, "", 5, 100);
    Cell newer = Cell.of(1, "02", 6, "bb");
    Cell otherColumn = Cell.of(2, "01", 1, "cc");
    assertThat(
            merged(
                Cells.of(ROW, Cell.of(1, "01", 5, "aa"), newer, otherColumn),
                Cells.of(ROW, cleared)))
        .containsExactly(Cells.of(ROW, cleared, newer, otherColumn));
  }

  @Test
  void theNewerSpellingOfAKeyStays() {
    Cells older = new Cells(ROW, Deletion.NONE, "0b", List.of(Cell.of(0, "", 1, "")));
    Cells newer = new Cells(ROW, Deletion.NONE, "0a", List.of(Cell.of(1, "", 2, "")));
    assertThat(((Cells) merged(older, newer).getFirst()).exactKey()).isEqualTo("0a");
  }

  @Test
  void loneSourcePassesRowsOnByAddress() {
    ListCursor source = source(rows(3));
    merge.add(source);
    merge.nextPartition();
    for (int i = 0; i < 3; i++) {
      assertThat(merge.nextEntry()).isEqualTo(Step.FOUND);
      assertThat(merge.entry()).isEqualTo(source.entry());
    }
  }

  @Test
  void sourceUnderANewerPartitionDeletionIsNotRead() {
    ListCursor old = source(rows(1000));
    merge.add(old);
    merge.add(source(List.of(Cells.deleted("", new Deletion(1, 100)))));
    assertThat(new Cursors(merge).drain().getFirst().items()).hasSize(1);
    assertThat(old.entriesGiven()).isZero();
  }

  @Test
  void sourceUnderANewerRangeDeletionIsLeaptOver() {
    List<Item> rows = rows(1000);
    List<Item> range = range(5, 990, new Deletion(2, 100));
    ListCursor old = source(rows);
    merge.add(old);
    merge.add(source(range));
    assertThat(new Cursors(merge).drain().getFirst().items())
        .isEqualTo(
            Stream.of(rows.subList(0, 5), range, rows.subList(990, 1000))
                .flatMap(List::stream)
                .toList());
    assertThat(old.entriesGiven()).isLessThan(100);
  }

  @Test
  void longStretchOfDroppedRowsReportsItsProgress() {
    merge.add(source(rows(1000)));
    merge.add(source(range(0, 1000, new Deletion(1, 100))));
    merge.nextPartition();
    assertThat(merge.nextEntry()).isEqualTo(Step.FOUND);
    for (int i = 1; i <= 1000 / Merge.MAX_DROPPED; i++) {
      assertThat(merge.nextEntry()).isEqualTo(Step.SKIPPED);
      assertThat(Codec.read(merge.entry()).key()).isEqualTo(Item.rowKey(i * Merge.MAX_DROPPED - 1));
    }
  }

  private static List<Item> rows(int count) {
    return IntStream.range(0, count)
        .<Item>mapToObj(i -> Cells.of(Item.rowKey(i), Cell.marker(1)))
        .toList();
  }

  private static List<Item> range(int from, int to, Deletion deletion) {
    return List.of(
        new Edge(Item.boundKey(from, false), Deletion.NONE, deletion),
        new Edge(Item.boundKey(to, false), deletion, Deletion.NONE));
  }

  private ListCursor source(List<Item> items) {
    return closeLater(new ListCursor(allocator, List.of(new Partition(KEY, items)), () -> false));
  }

  private List<Item> merged(Item first, Item second) {
    merge.clear();
    merge.add(source(List.of(first)));
    merge.add(source(List.of(second)));
    return new Cursors(merge).drain().getFirst().items();
  }
}
