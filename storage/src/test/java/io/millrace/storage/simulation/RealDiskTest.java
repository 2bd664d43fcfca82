package io.millrace.storage.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Transport;
import io.millrace.storage.Store;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.Disks;
import io.millrace.storage.disk.TestShard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A store on the machine's file system, with each kind of disk. */
final class RealDiskTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "THREADS"})
  void survivesARestartAndIsVerifiedWhenStopped(Disks.Preference preference) throws IOException {
    run(preference, 0);
    run(preference, 1);
    assertThat(Store.verifyStopped(directory)).isEmpty();

    Path file = directory.resolve("generation-1/shard-0/1-0.sorted");
    byte[] bytes = Files.readAllBytes(file);
    bytes[100] ^= 1;
    Files.write(file, bytes);
    assertThat(Store.verifyStopped(directory))
        .singleElement()
        .asString()
        .contains(file + " is damaged at offset 0");
  }

  /** Leaves one partition in a file and one in the log, and finds those of earlier runs. */
  private void run(Disks.Preference preference, int run) {
    try (TestShard shard = new TestShard(Transport.best(), preference)) {
      Store store =
          shard.await(
              () ->
                  completedFuture(
                      new Store(
                          shard.scheduler, shard.disk, shard.allocator, Fixture.megabytes(64))));
      Store.open(directory, List.of(store), Map.of(1, TableSettings.defaults()), 2).join();
      write(shard, store, 2 * run);
      store.flush(1).join();
      write(shard, store, 2 * run + 1);
      Answer answer = new Answer(shard.allocator, Query.all(1), 0, 0);
      shard.scheduler.execute(() -> store.read(answer.read));
      assertThat(answer.done.join().cellCount()).isEqualTo(200 * (run + 1));
      store.close().join();
    }
  }

  private static void write(TestShard shard, Store store, int key) {
    BufferedWrite write =
        new BufferedWrite(shard.allocator, Change.put(1, Key.of(key), 0, 99, 2, 100)::appendTo);
    shard.scheduler.execute(() -> store.write(write));
    write.done.join();
  }
}
