package io.millrace.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Memory;
import io.millrace.storage.StorageException;
import io.millrace.storage.Write;
import io.millrace.storage.disk.TestShard;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One life of a log, whose records are made from their ids and checked on replay. */
final class TestLog implements CommitLog.Listener, AutoCloseable {
  static final long SECOND_NS = 1_000_000_000;

  final TestShard shard;
  final CommitLog log;

  /** Ids by position. */
  final TreeMap<Long, Integer> committed = new TreeMap<>();

  final TreeMap<Long, Integer> replayed = new TreeMap<>();
  final List<StorageException> failures = new ArrayList<>();
  private final Path directory;

  private record Appended(int id, long address, int length) implements Write {
    @Override
    public void written(StorageException failure) {
      throw new AssertionError("the log tells its listener");
    }
  }

  TestLog(TestShard shard, Path directory, LogSettings settings) {
    this.shard = shard;
    this.directory = directory;
    this.log =
        shard.await(
            () ->
                CompletableFuture.completedFuture(
                    new CommitLog(shard.scheduler, shard.disk, shard.allocator, settings, this)));
  }

  Replayed open(long from, boolean salvage) {
    Replayed found =
        shard.await(
            () -> Replay.run(shard.disk, shard.allocator, directory, from, salvage, this::check));
    shard.await(() -> log.open(directory, found, from));
    return found;
  }

  private void check(int type, long address, int length, long position) {
    int id = Memory.getInt(address);
    assertThat(type).isEqualTo(id % 16);
    assertThat(Arrays.mismatch(Memory.toArray(address, length), bytes(id, length))).isEqualTo(-1);
    assertThat(replayed.ceilingKey(position)).isNull();
    assertThat(replayed.put(position, id)).isNull();
  }

  /** The log has copied the record when this returns. Its length is at least 4. */
  void append(int id, int length) {
    long address = shard.allocator.allocate(length);
    Memory.copy(bytes(id, length), 0, address, length);
    try {
      log.append(id % 16, new Appended(id, address, length));
    } finally {
      shard.allocator.free(address, length);
    }
  }

  /** Writes one batch on the simulated disk. */
  void commit(int id, int length) {
    append(id, length);
    shard.settle(0);
  }

  private static byte[] bytes(int id, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(31L * id + length).nextBytes(bytes);
    return ByteBuffer.wrap(bytes).putInt(Integer.reverseBytes(id)).array();
  }

  @Override
  public void committed(Write write, long position) {
    assertThat(committed.ceilingKey(position)).isNull();
    assertThat(replayed.ceilingKey(position)).isNull();
    assertThat(log.position()).isGreaterThan(position);
    committed.put(position, ((Appended) write).id);
  }

  @Override
  public void failed(Write write, StorageException failure) {
    failures.add(failure);
  }

  @Override
  public void close() {
    shard.await(log::close);
    shard.close();
  }
}
