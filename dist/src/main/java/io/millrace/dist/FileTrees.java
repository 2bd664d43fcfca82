package io.millrace.dist;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Whole directories at a time. */
final class FileTrees {
  private FileTrees() {}

  /** The root and everything in it, each directory before its content. */
  static List<Path> list(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted().toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path path : list(from)) {
      Files.copy(path, to.resolve(from.relativize(path)), COPY_ATTRIBUTES);
    }
  }

  static void delete(Path root) throws IOException {
    if (Files.exists(root)) {
      for (Path path : list(root).reversed()) {
        Files.delete(path);
      }
    }
  }
}
