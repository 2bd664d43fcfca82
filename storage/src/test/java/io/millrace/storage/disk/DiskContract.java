package io.millrace.storage.disk;

import static io.millrace.storage.disk.Disk.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.stages.Memory;
import io.millrace.storage.disk.Disk.Mode;
import io.millrace.storage.disk.DiskException.Kind;
import io.millrace.storage.disk.DiskRequest.Priority;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Disk} does. */
abstract class DiskContract {
  private static final int BLOCKS = 2048;

  TestShard shard;
  Disk disk;
  Path directory;
  long memory;
  private BlockBuffer buffer;

  abstract TestShard newShard();

  @BeforeEach
  void start(@TempDir Path temporary) {
    shard = newShard();
    disk = shard.disk;
    directory = temporary.resolve("a/b");
    shard.await(() -> disk.createDirectories(directory));
    buffer = new BlockBuffer(shard.allocator, BLOCKS * BLOCK);
    memory = buffer.address();
  }

  @AfterEach
  void stop() {
    if (shard != null) {
      buffer.close();
      shard.close();
    }
  }

  @Test
  void readsWhatWasWrittenAndStopsAtTheEnd() {
    for (Mode mode : List.of(Mode.CREATE, Mode.SYNCHRONOUS)) {
      byte[] bytes = write(mode.name(), mode, 300);
      assertThat(read(mode.name(), 0, 400)).isEqualTo(bytes);
      assertThat(read(mode.name(), 299, 1))
          .isEqualTo(Arrays.copyOfRange(bytes, 299 * BLOCK, 300 * BLOCK));
      assertThat(read(mode.name(), 300, 1)).isEmpty();
    }
    assertThat(disk.counters().writtenBytes()).isEqualTo(600 * BLOCK);
    assertThat(disk.counters().syncs()).isEqualTo(2);
  }

  @Test
  void onlyCreateEmptiesAFile() {
    write("f", Mode.CREATE, 2);
    assertThat(with("f", Mode.SYNCHRONOUS, DiskFile::size)).isEqualTo(2 * BLOCK);
    assertThat(with("f", Mode.CREATE, DiskFile::size)).isZero();
  }

  @Test
  void renamesLinksAndDeletes() {
    byte[] bytes = write("z", Mode.CREATE, 1);
    write("m", Mode.CREATE, 2);
    shard.await(() -> disk.rename(directory.resolve("z"), directory.resolve("m")));
    shard.await(() -> disk.link(directory.resolve("m"), directory.resolve("a")));
    assertFails(Kind.OTHER, () -> disk.link(directory.resolve("m"), directory.resolve("a")));
    assertFails(Kind.OTHER, () -> disk.delete(directory));
    assertThat(shard.await(() -> disk.list(directory))).containsExactly("a", "m");
    shard.await(() -> disk.delete(directory.resolve("m")));
    shard.await(() -> disk.delete(directory.resolve("m")));
    shard.await(() -> disk.syncDirectory(directory));
    shard.await(() -> disk.createDirectories(directory));
    assertThat(read("a", 0, 2)).isEqualTo(bytes);
  }

  @Test
  void aDeletedFileStaysReadable() {
    write("f", Mode.CREATE, 1);
    Function<DiskFile, CompletableFuture<Integer>> deleteAndRead =
        file ->
            disk.delete(file.path()).thenCompose(_ -> FutureRequest.read(file, 0, memory, BLOCK));
    assertThat(with("f", Mode.READ, deleteAndRead)).isEqualTo(BLOCK);
  }

  @Test
  void failuresNameThePath() {
    Path missing = directory.resolve("missing");
    assertFails(Kind.NOT_FOUND, () -> disk.open(missing, Mode.READ));
    assertFails(Kind.NOT_FOUND, () -> disk.open(missing.resolve("f"), Mode.CREATE));
    assertFails(Kind.NOT_FOUND, () -> disk.list(missing));
    assertFails(Kind.NOT_FOUND, () -> disk.rename(missing, directory.resolve("f")));
    write("f", Mode.CREATE, 1);
    assertFails(
        Kind.OTHER,
        () ->
            Futures.withFile(
                disk,
                directory.resolve("f"),
                Mode.READ,
                file -> FutureRequest.write(file, 0, memory, BLOCK)));
    assertThat(disk.counters().errors()).isOne();
  }

  @Test
  void misuseIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> with("f", Mode.CREATE, file -> FutureRequest.read(file, 512, memory, BLOCK)));
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                with(
                    "f",
                    Mode.CREATE,
                    file -> file.close().thenCompose(_ -> FutureRequest.sync(file))));
  }

  @Test
  void thousandsOfRequestsCompleteOnTheShardBeforeTheFileCloses() {
    byte[] bytes = write("f", Mode.CREATE, BLOCKS);
    Memory.fill(memory, bytes.length, 0);
    List<Thread> completers = new ArrayList<>();
    Thread own = shard.await(() -> CompletableFuture.completedFuture(Thread.currentThread()));
    with(
        "f",
        Mode.READ,
        file -> {
          for (long at = 0; at < bytes.length; at += BLOCK) {
            DiskRequest request =
                new DiskRequest(at % 3 == 0 ? Priority.BACKGROUND : Priority.FOREGROUND) {
                  @Override
                  protected void onComplete(int count, DiskException error) {
                    completers.add(Thread.currentThread());
                  }
                };
            file.read(at, memory + at, BLOCK, request);
          }
          assertThat(completers).isEmpty();
          return file.close();
        });
    assertThat(completers).hasSize(BLOCKS).containsOnly(own);
    assertThat(Arrays.mismatch(Memory.toArray(memory, bytes.length), bytes)).isEqualTo(-1);
  }

  <T> T with(String name, Mode mode, Function<DiskFile, CompletableFuture<T>> work) {
    return shard.await(() -> Futures.withFile(disk, directory.resolve(name), mode, work));
  }

  byte[] write(String name, Mode mode, int blocks) {
    byte[] bytes = new byte[blocks * BLOCK];
    new SplittableRandom(blocks).nextBytes(bytes);
    Memory.copy(bytes, 0, memory, bytes.length);
    with(
        name,
        mode,
        file ->
            FutureRequest.write(file, 0, memory, bytes.length)
                .thenCompose(_ -> FutureRequest.sync(file)));
    Memory.fill(memory, bytes.length, -1);
    return bytes;
  }

  byte[] read(String name, long block, int blocks) {
    return Memory.toArray(
        memory,
        with(
            name,
            Mode.READ,
            file -> FutureRequest.read(file, block * BLOCK, memory, blocks * BLOCK)));
  }

  private <T> void assertFails(Kind kind, Supplier<CompletableFuture<T>> work) {
    assertThatThrownBy(() -> shard.await(work))
        .isInstanceOfSatisfying(DiskException.class, e -> assertThat(e.kind()).isEqualTo(kind))
        .hasMessageContaining(directory.toString());
  }
}
