package io.millrace.storage.simulation;

import static io.millrace.storage.simulation.Fixture.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.storage.Read;
import io.millrace.storage.RowLimits;
import io.millrace.storage.StorageException;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.Visitor;
import io.millrace.storage.model.Cell;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Item;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.Model;
import io.millrace.storage.model.MutationGenerator;
import io.millrace.storage.model.NativeTest;
import io.millrace.storage.model.Partition;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are stored in pieces, through a whole store. */
final class LargeRowTest extends NativeTest {
  private static final Key KEY = new Key(1, "01");
  private static final String ROW = Item.rowKey(1);
  private static final int MAP = 1;
  private static final int OTHER = 2;
  private static final int ELEMENTS_PER_WRITE = 500;

  @AutoClose private final Fixture db = new Fixture();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void agreesWithTheModelWhereverRowsAreCut(boolean purges) {
    forSeeds(
        25,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          var generator = new MutationGenerator(seed, 3, 1 + random.nextInt(12), 3000);
          RowLimits limits = new RowLimits(1 + random.nextInt(40), 1 << 20);
          db.start(1, new StoreSettings(8 << 20, random.nextBoolean(), false, limits));
          db.node.await(db.store().truncate(TABLE));
          Model model = new Model();
          for (int i = 0; i < 120; i++) {
            // What comes after a purge must be newer than all that was purged.
            long timestamp = purges ? 2L * i * MutationGenerator.TIMESTAMP_SPREAD : i / 3;
            long now = db.clock.epochMicros() / 1_000_000;
            Partition mutation = generator.next(timestamp, now + (purges ? -100 : 1_000_000));
            write(mutation);
            model.apply(mutation);
            if (random.nextInt(15) == 0) {
              db.flush(TABLE);
            } else if (random.nextInt(30) == 0) {
              db.compact(TABLE);
            } else if (random.nextInt(4) == 0) {
              Partition expected = rowsOf(model.get(mutation.key()));
              Partition actual = read(mutation.key(), random.nextBoolean(), -1).partition();
              assertThat(purges ? actual.live(now) : actual)
                  .isEqualTo(purges ? expected.live(now) : expected);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "200000000140"})
  void aRowOfManyTimesTheMemoryIsStoredCompactedAndReadAround(String row) {
    db.start(1, new StoreSettings(24 << 20, true, false, RowLimits.readingUpTo(1 << 20)));
    write(Partition.of(KEY, Cells.of(row, Cell.of(OTHER, "", 1, "07"))));
    grow(row, 130, 1000);
    db.flush(TABLE);
    CompletableFuture<Void> compacted = db.store().compact(TABLE);
    db.node.runUntil(
        () -> {
          assertThat(db.node.allocator.usedBytes()).isLessThan(32 << 20);
          return compacted.isDone();
        });
    assertThat(db.store().estimate(TABLE).diskBytes()).isGreaterThan(60 << 20);

    long reads = db.diskReads();
    Found around = read(KEY, false, MAP);
    assertThat(db.diskReads() - reads).isLessThan(12);
    Found whole = read(KEY, true, -1);
    for (Found found : List.of(around, whole)) {
      assertThat(found.omitted).containsExactly(MAP);
      assertThat(found.rows.getFirst().cells()).endsWith(Cell.of(OTHER, "", 1, "07"));
    }

    write(Partition.of(KEY, Cells.of(row, Cell.tombstone(MAP, "", 5, 0))));
    reads = db.diskReads();
    assertThat(read(KEY, false, -1).omitted).isEmpty();
    assertThat(db.diskReads() - reads).isLessThan(12);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "200000000140"})
  void compactionLeavesNothingOfALargeRowThatWasDeleted(String row) {
    db.start();
    grow(row, 2, 500);
    db.flush(TABLE);
    write(Partition.of(KEY, Cells.of(row, Cell.tombstone(MAP, "", 5, 0))));
    db.flush(TABLE);
    db.compact(TABLE);
    db.compact(TABLE);
    assertThat(db.store().estimate(TABLE).files()).isZero();
  }

  @Test
  void aLargeCollectionThatIsReplacedDoesNotPileUpInMemory() {
    db.start(1, Fixture.megabytes(256));
    for (int round = 1; round <= 20; round++) {
      List<Cell> cells = new ArrayList<>(List.of(Cell.tombstone(MAP, "", 2L * round - 1, 0)));
      cells.addAll(elements(round, 2L * round, 500));
      write(Partition.of(KEY, Cells.of(ROW, cells.toArray(Cell[]::new))));
    }
    assertThat(db.store().counters().memtableBytes()).isLessThan(1 << 20);
    assertThat(read(KEY, false, -1).rows.getFirst().cells()).hasSize(1 + ELEMENTS_PER_WRITE);
  }

  @Test
  void salvageKeepsTheRestOfALargeRow() {
    db.start();
    grow(ROW, 2, 1000);
    db.flush(TABLE);
    db.files.damage(db.find(".sorted").getFirst(), 300_000);
    db.start(1, new StoreSettings(64 << 20, true, true, RowLimits.DEFAULT));
    assertThat(read(KEY, false, -1).rows.getFirst().cells()).hasSizeBetween(950, 999);
  }

  private void grow(String row, int writes, int valueBytes) {
    for (int i = 0; i < writes; i++) {
      write(Partition.of(KEY, Cells.of(row, elements(i, 2, valueBytes).toArray(Cell[]::new))));
    }
  }

  /** Those of one number lie among those of every other. */
  private static List<Cell> elements(int number, long timestamp, int valueBytes) {
    SplittableRandom random = new SplittableRandom(number);
    byte[] value = new byte[valueBytes];
    List<Cell> cells = new ArrayList<>();
    for (int i = 0; i < ELEMENTS_PER_WRITE; i++) {
      random.nextBytes(value);
      String path = HexFormat.of().toHexDigits(i * 1000 + number);
      cells.add(Cell.of(MAP, path, timestamp, HexFormat.of().formatHex(value)));
    }
    return cells;
  }

  private static Partition rowsOf(Partition partition) {
    return new Partition(
        partition.key(), partition.items().stream().filter(Cells.class::isInstance).toList());
  }

  private void write(Partition mutation) {
    BufferedWrite write =
        new BufferedWrite(allocator, out -> Codec.writeMutation(out, TABLE, mutation));
    db.node.runUntil(() -> db.store().canWrite(write.length()));
    db.store().write(write);
    db.node.await(write.done);
  }

  private Found read(Key key, boolean reversed, int unwantedColumn) {
    Found found = new Found(key, unwantedColumn);
    try (Read read = new Read(allocator, found)) {
      read.partition(TABLE, key.token(), reversed);
      read.key().put(key.bytes(), 0, key.length());
      read.slices().setAll();
      db.store().read(read);
      assertThat(db.node.await(found.done)).isNull();
    }
    return found;
  }

  private static final class Found implements Visitor {
    final List<Cells> rows = new ArrayList<>();
    final List<Integer> omitted = new ArrayList<>();
    final CompletableFuture<StorageException> done = new CompletableFuture<>();
    private final Key key;
    private final int unwantedColumn;

    Found(Key key, int unwantedColumn) {
      this.key = key;
      this.unwantedColumn = unwantedColumn;
    }

    Partition partition() {
      return new Partition(
          key, List.copyOf(rows.stream().sorted(Comparator.comparing(Cells::key)).toList()));
    }

    @Override
    public void startPartition(long token, long address, int keyLength) {}

    @Override
    public Keep keep(Row cell) {
      return cell.column() == unwantedColumn ? Keep.STAND_IN : Keep.CELL;
    }

    @Override
    public Next entry(long entry) {
      if (Codec.read(entry) instanceof Cells cells) {
        rows.add(cells);
        for (Row row = new Row().wrap(entry); Row.hasOmissions(entry) && row.nextCell(); ) {
          if (row.isOmitted()) {
            omitted.add(row.column());
          }
        }
      }
      return Next.CONTINUE;
    }

    @Override
    public Next endPartition() {
      return Next.CONTINUE;
    }

    @Override
    public void finished(StorageException failure) {
      done.complete(failure);
    }
  }
}
