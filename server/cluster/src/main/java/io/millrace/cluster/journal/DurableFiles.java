package io.millrace.cluster.journal;

import io.millrace.storage.disk.Checksums;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** File operations that last through a power failure. They block. */
public final class DurableFiles {
  private DurableFiles() {}

  /** Creates or replaces a file in one step. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path unfinished = file.resolveSibling(file.getFileName() + ".new");
    DurablePaths.sync(Files.write(unfinished, content));
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    DurablePaths.sync(parent(file));
  }

  /**
   * As {@link #replace}, for {@link #readChecked}.
   *
   * <pre>
   * file:  u32 CRC32C of the content, big-endian | content
   * </pre>
   */
  public static void replaceChecked(Path file, byte[] content) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + content.length);
    replace(file, out.putInt(Checksums.crc32c(content, 0, content.length)).put(content).array());
  }

  /** The content that {@link #replaceChecked} wrote. Throws if the file is missing or damaged. */
  public static byte[] readChecked(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length - Integer.BYTES;
    if (length < 0
        || ByteBuffer.wrap(bytes).getInt() != Checksums.crc32c(bytes, Integer.BYTES, length)) {
      throw new IOException("its checksum is wrong");
    }
    return Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
  }

  /** What a directory holds under names that match, in order. */
  public static List<Path> list(Path directory, String regex) throws IOException {
    try (Stream<Path> all = Files.list(directory)) {
      return all.filter(path -> String.valueOf(path.getFileName()).matches(regex))
          .sorted()
          .toList();
    }
  }

  /** Deletes a directory of files, if it exists. A crash may leave any part of it. */
  public static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      for (Path file : list(directory, ".*")) {
        Files.delete(file);
      }
      Files.delete(directory);
    }
  }

  static Path parent(Path path) {
    return Objects.requireNonNull(path.toAbsolutePath().getParent());
  }
}
