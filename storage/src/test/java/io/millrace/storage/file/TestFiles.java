package io.millrace.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.NativeBuffer;
import io.millrace.storage.TableSettings;
import io.millrace.storage.cache.Cache;
import io.millrace.storage.disk.SimulatedFileSystem;
import io.millrace.storage.disk.TestShard;
import io.millrace.storage.memory.ChunkPool;
import io.millrace.storage.merge.Merge;
import io.millrace.storage.model.Cell;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Cursors;
import io.millrace.storage.model.Item;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.ListCursor;
import io.millrace.storage.model.Partition;
import io.millrace.storage.options.Strategy;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** One shard's files on a simulated disk. Closing it checks that no file or memory has leaked. */
public final class TestFiles implements FileNames, AutoCloseable {
  public static final Path DIRECTORY = Path.of("/data");

  public final SimulatedFileSystem system;
  public final TestShard shard;
  public final FileContext context;
  private final ChunkPool pool;
  private final Cache cache;
  private long lastId;

  public TestFiles(long seed) {
    this(new SimulatedFileSystem(seed), 0, Long.MAX_VALUE);
  }

  public TestFiles(SimulatedFileSystem system, long cacheBytes, long indexBytes) {
    this.system = system;
    shard = new TestShard(system);
    pool = new ChunkPool(shard.allocator);
    cache = new Cache(pool, cacheBytes);
    context =
        new FileContext(
            shard.scheduler,
            shard.disk,
            shard.allocator,
            cacheBytes == 0 ? null : cache.blocks(),
            indexBytes);
    shard.await(() -> shard.disk.createDirectories(DIRECTORY));
  }

  /** More seeds run with {@code -Dfiles.seeds=N}. */
  public static LongStream seeds(int usual) {
    return LongStream.range(0, Integer.getInteger("files.seeds", usual));
  }

  public static TableSettings settings(String compressor, long fileBytes) {
    TableSettings base =
        TableSettings.of(
            Map.of("class", compressor), Map.of("class", "SizeTieredCompactionStrategy"), 0, 0.01);
    return withFileBytes(base, fileBytes);
  }

  public static TableSettings withFileBytes(TableSettings base, long fileBytes) {
    Strategy old = base.compaction();
    Strategy strategy =
        new Strategy(old.enabled(), old.grouping(), old.maxRuns(), fileBytes, old.tombstones());
    return new TableSettings(
        base.compression(), strategy, base.gcGraceSeconds(), base.falsePositiveChance());
  }

  /** Partitions of one row with a random value, in token order. */
  public static List<Partition> narrow(long seed, int count, int valueBytes) {
    SplittableRandom random = new SplittableRandom(seed);
    return random.longs(count).sorted().boxed().toList().stream()
        .map(
            token ->
                Partition.of(
                    new Key(token, HexFormat.of().toHexDigits(token)), row(0, random, valueBytes)))
        .toList();
  }

  public static Cells row(int number, SplittableRandom random, int valueBytes) {
    byte[] value = new byte[valueBytes];
    random.nextBytes(value);
    return Cells.of(Item.rowKey(number), Cell.of(1, "", 100, HexFormat.of().formatHex(value)));
  }

  @Override
  public long nextId() {
    return ++lastId;
  }

  @Override
  public Path path(long id) {
    return DIRECTORY.resolve(id + ".sorted");
  }

  public List<SortedFile> write(List<Partition> partitions, TableSettings settings) {
    try (ListCursor source = new ListCursor(shard.allocator, partitions, () -> false)) {
      WriteJob job = new WriteJob(context, source, this, settings);
      while (!job.result().isDone()) {
        job.step(shard.scheduler.tick() + 10_000);
        shard.scheduler.turn();
      }
      return shard.await(job::result);
    }
  }

  public SortedFile open(Path path) {
    return shard.await(() -> SortedFile.open(context, path, nextId(), 0, -1));
  }

  /** Closes the files and opens them from the disk. */
  public List<SortedFile> reopen(List<SortedFile> files) {
    files.forEach(SortedFile::release);
    return files.stream().map(file -> open(file.path())).toList();
  }

  /** All runs merged. */
  public List<Partition> readAll(FileSet files) {
    files.files().forEach(live -> live.file().retain());
    List<Reading> readings =
        files.runs().stream()
            .map(run -> scan(run, new Key(Long.MIN_VALUE, ""), Long.MAX_VALUE))
            .toList();
    try (Merge merge = new Merge(shard.allocator)) {
      readings.forEach(reading -> merge.add(reading.cursor));
      return new Cursors(merge, shard.scheduler::turn).drain();
    } finally {
      readings.forEach(Reading::close);
      files.files().forEach(live -> live.file().release());
    }
  }

  public Reading scan(Run run, Key from, long lastToken) {
    Reading reading = new Reading(from);
    reading.cursor.openScan(
        run, reading.loader, from.token(), reading.key, from.length(), lastToken);
    return reading;
  }

  /** The cursor stays closed, and so gives nothing, if the run rules the key out. */
  public Reading point(Run run, Key key) {
    Reading reading = new Reading(key);
    SortedFile file = run.find(key.token(), reading.key, key.length());
    if (file != null) {
      reading.cursor.openPoint(file, reading.loader, key.token(), reading.key, key.length());
    }
    return reading;
  }

  @Override
  public void close() {
    shard.await(context::close);
    assertThat(context.memoryBytes()).isZero();
    assertThat(system.openFiles()).isZero();
    cache.close();
    pool.close();
    shard.close();
  }

  /** A cursor with its loader and key. */
  public final class Reading implements AutoCloseable {
    private boolean woken;
    public final FileCursor cursor = new FileCursor(context);
    public final Loader loader = new Loader(() -> woken = true);
    public final Cursors steps = new Cursors(cursor, this::await);
    public final long key;
    private final NativeBuffer keyBytes = new NativeBuffer(shard.allocator, 64);

    private Reading(Key from) {
      key = Codec.load(keyBytes, from.hex());
    }

    public void await() {
      while (!woken) {
        assertThat(shard.scheduler.turn()).as("work on the way to a wake").isPositive();
      }
      woken = false;
      loader.trim();
    }

    @Override
    public void close() {
      cursor.close();
      loader.release();
      keyBytes.close();
    }
  }
}
