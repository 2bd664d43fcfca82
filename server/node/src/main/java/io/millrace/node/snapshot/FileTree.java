package io.millrace.node.snapshot;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Files and directories that are private to their owner and last through a crash. */
final class FileTree {
  private FileTree() {}

  /** Not durable before {@link #syncDirectories}. */
  static Path createDirectories(Path directory) throws IOException {
    return Files.createDirectories(directory, permissions("rwx------"));
  }

  static void write(Path file, byte[] bytes) throws IOException {
    try (FileChannel out = create(file)) {
      Channels.newOutputStream(out).write(bytes);
      out.force(true);
    }
  }

  static void copy(Path from, Path to) throws IOException {
    try (FileChannel out = create(to)) {
      Files.copy(from, Channels.newOutputStream(out));
      out.force(true);
    }
  }

  static void syncDirectories(Path root) throws IOException {
    for (Path path : walk(root)) {
      if (Files.isDirectory(path)) {
        DurablePaths.sync(path);
      }
    }
  }

  /** Follows no symbolic link. */
  static void delete(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      for (Path path : walk(root).reversed()) {
        Files.delete(path);
      }
    }
  }

  /** Deletes all other files in a tree. */
  static void keepOnly(Path root, Set<Path> wanted) throws IOException {
    for (Path path : walk(root)) {
      if (!Files.isDirectory(path) && !wanted.contains(path)) {
        Files.delete(path);
      }
    }
  }

  /** What is the same for all hard links to each file, in a tree that may be changing. */
  static Set<Object> fileKeys(Path root) throws IOException {
    Set<Object> keys = new HashSet<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            keys.add(attributes.fileKey());
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException gone) {
            return FileVisitResult.CONTINUE;
          }
        });
    return keys;
  }

  private static List<Path> walk(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.toList();
    }
  }

  private static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), permissions("rw-------"));
  }

  private static FileAttribute<?> permissions(String text) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
  }
}
