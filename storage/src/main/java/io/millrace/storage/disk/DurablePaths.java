package io.millrace.storage.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes files and directories last through a power failure. It blocks. */
public final class DurablePaths {
  private DurablePaths() {}

  /** Syncs a file, with what was written through its mappings, or a directory. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  /** One that exists is synced too: its maker may be another thread, or may have been killed. */
  public static void createDirectories(Path directory) throws IOException {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent == null) {
      return;
    }
    if (!Files.isDirectory(directory)) {
      createDirectories(parent);
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      sync(parent);
    } else if (Files.isReadable(parent) && Files.isWritable(parent)) {
      sync(parent);
    }
  }
}
