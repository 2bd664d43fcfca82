package io.millrace.node;

import io.millrace.catalog.FileCatalogLog;
import io.millrace.node.config.Settings;
import io.millrace.storage.Store;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A node's directory, locked against every other node for as long as this is open. */
final class DataDirectory implements AutoCloseable {
  private final Path root;
  private final FileChannel lock;

  private DataDirectory(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Makes the directory if it is missing, for its owner alone. */
  static DataDirectory open(Path directory) {
    Path root = directory.toAbsolutePath();
    try {
      DurablePaths.createDirectories(root);
      FileChannel file =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(file)) {
        file.close();
        throw new NodeException(root + " is in use by another node; stop that one first", null);
      }
      return new DataDirectory(root, file);
    } catch (IOException e) {
      throw new NodeException("Cannot use " + root + " as the data directory: " + e, e);
    }
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  Path storage() {
    return root.resolve("storage");
  }

  FileCatalogLog openCatalog(Settings settings) {
    if (Files.exists(storage()) && !FileCatalogLog.exists(root)) {
      throw new NodeException(root + " holds table data but no catalog; restore that file", null);
    }
    try {
      if (!FileCatalogLog.exists(root) && !settings.peers().seeds().isEmpty()) {
        FirstStart.joinOrFound(settings, root);
      }
      return FileCatalogLog.open(root, settings.clusterName());
    } catch (IOException e) {
      throw new NodeException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Checks every checksum, and lists the faults. */
  List<String> verify() {
    List<String> faults = new ArrayList<>();
    try {
      FileCatalogLog.read(root);
    } catch (IOException e) {
      faults.add(String.valueOf(e.getMessage()));
    }
    faults.addAll(Store.verifyStopped(storage()));
    return faults;
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
