package io.millrace.storage.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.storage.disk.Disk.Mode;
import org.junit.jupiter.api.Test;

class SimulatedDiskTest extends DiskContract {
  private final SimulatedFileSystem files = new SimulatedFileSystem(1);

  @Override
  TestShard newShard() {
    return new TestShard(files);
  }

  @Test
  void aCrashKeepsWhatWasSynced() {
    byte[] bytes = write("f", Mode.CREATE, 8);
    shard.await(() -> disk.syncDirectory(directory));
    files.crash();
    assertThat(files.read(directory.resolve("f"))).isEqualTo(bytes);
  }

  @Test
  void fillsUp() {
    files.setCapacity(4 * Disk.BLOCK);
    assertThatThrownBy(() -> write("f", Mode.CREATE, 5))
        .isInstanceOfSatisfying(DiskException.class, e -> assertThat(e.isFull()).isTrue());
    assertThat(files.usedBytes()).isEqualTo(4 * Disk.BLOCK);
  }
}
