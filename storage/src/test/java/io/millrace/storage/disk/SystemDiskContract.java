package io.millrace.storage.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.storage.disk.Disk.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the disks on a real file system do besides. */
abstract class SystemDiskContract extends DiskContract {
  @Test
  void onlyTheOwnerMayRead() throws IOException {
    write("f", Mode.CREATE, 1);
    assertThat(Files.getPosixFilePermissions(directory.resolve("f")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(directory))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void readsAFileThatEndsWithinABlock() throws IOException {
    Files.write(directory.resolve("f"), new byte[5000]);
    assertThat(read("f", 0, 3)).hasSize(5000);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void readsFromAFileSystemThatRefusesDirectIo() throws IOException {
    assertThat(read("/proc/version", 0, 1)).isEqualTo(Files.readAllBytes(Path.of("/proc/version")));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void recognisesAFullDevice() {
    assertThatThrownBy(() -> write("/dev/full", Mode.SYNCHRONOUS, 1))
        .isInstanceOfSatisfying(DiskException.class, e -> assertThat(e.isFull()).isTrue())
        .hasMessage("Could not write at offset 0 of /dev/full: No space left on device");
  }

  @Test
  void anExceptionInACallbackEndsTheLoop() {
    RuntimeException bug = new IllegalStateException("a bug");
    DiskRequest request =
        new DiskRequest(DiskRequest.Priority.FOREGROUND) {
          @Override
          protected void onComplete(int bytes, DiskException error) {
            throw bug;
          }
        };
    DiskFile file = shard.await(() -> disk.open(directory.resolve("f"), Mode.CREATE));
    shard.scheduler.execute(() -> file.sync(request));
    assertThat(shard.crash).succeedsWithin(Duration.ofSeconds(60)).isSameAs(bug);
  }
}
