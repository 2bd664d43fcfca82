package io.millrace.dist;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Trains the AOT caches in the folder that {@link Layout} made, and packs it. */
public final class Tarball {
  private static final int BUFFER_BYTES = 1 << 16;

  private Tarball() {}

  /** Takes the product's folder. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path home = Path.of(arguments[0]);
    Training.run(home);
    Path unfinished = home.resolveSibling("unfinished.tar.gz");
    pack(home, unfinished);
    Files.move(unfinished, Path.of(home + ".tar.gz"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static void pack(Path home, Path tarball) throws IOException {
    GzipParameters gzip = new GzipParameters();
    gzip.setCompressionLevel(Deflater.BEST_SPEED);
    gzip.setBufferSize(BUFFER_BYTES);
    try (OutputStream file = Files.newOutputStream(tarball);
        TarArchiveOutputStream tar =
            new TarArchiveOutputStream(
                new BufferedOutputStream(
                    new GzipCompressorOutputStream(file, gzip), BUFFER_BYTES))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Path path : FileTrees.list(home)) {
        add(tar, path, home.getFileName().resolve(home.relativize(path)).toString());
      }
    }
  }

  private static void add(TarArchiveOutputStream tar, Path path, String name) throws IOException {
    boolean directory = Files.isDirectory(path);
    TarArchiveEntry entry = new TarArchiveEntry(directory ? name + "/" : name);
    entry.setMode(Files.isExecutable(path) ? 0755 : 0644);
    // The JVM uses an AOT cache only if each jar has the time that it had in training.
    entry.setLastModifiedTime(Files.getLastModifiedTime(path));
    entry.setSize(directory ? 0 : Files.size(path));
    tar.putArchiveEntry(entry);
    if (!directory) {
      Files.copy(path, tar);
    }
    tar.closeArchiveEntry();
  }
}
