package io.millrace.cluster.journal;

import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes a new segment. None is ever opened for writing again, so the lock that a killed process
 * leaves in it holds up nobody. After a failure it can only be closed.
 */
final class SegmentWriter implements AutoCloseable {
  /** A mapped write to a full disk is a signal, not an error, so writing stops short of that. */
  private static final long SPARE_DISK_BYTES = 16 << 20;

  private final Path directory;
  private final FileStore disk;
  private final Block block = new Block();
  private @Nullable ChronicleQueue queue;
  private @Nullable ExcerptAppender appender;

  /** Chronicle only logs a failed msync. Open before any write, this is told of every failure. */
  private @Nullable FileChannel file;

  private long bytes;
  private boolean named;

  SegmentWriter(Path directory, long position) throws IOException {
    this.directory = directory;
    DurableFiles.delete(directory);
    disk = Files.getFileStore(Files.createDirectory(directory));
    block.begin(position, 0);
  }

  /** What has been appended, less what is still in the block. */
  long bytes() {
    return bytes;
  }

  void append(long address, int length) throws IOException {
    boolean fits = length <= block.room() - Integer.BYTES;
    if (!fits && block.count() > 0) {
      writeBlock();
    }
    block.beginRecord(length);
    int done = block.put(address, length);
    boolean divided = done < length;
    while (done < length) {
      writeBlock();
      done += block.put(address + done, length - done);
    }
    block.endRecord();
    if (divided) {
      writeBlock();
    }
  }

  private void writeBlock() throws IOException {
    if (disk.getUsableSpace() < SPARE_DISK_BYTES) {
      throw new IOException("The disk of " + directory + " is full");
    }
    block.seal();
    try {
      if (appender == null) {
        queue = Queues.of(directory).build();
        appender = queue.createAppender();
      }
      try (DocumentContext excerpt = appender.writingDocument()) {
        if (file == null) {
          file = FileChannel.open(Objects.requireNonNull(appender.currentFile()).toPath());
        }
        Objects.requireNonNull(excerpt.wire()).bytes().write(block.array(), 0, block.length());
      }
    } catch (RuntimeException | InternalError | AssertionError e) {
      throw new IOException(directory + " could not be written: " + e, e);
    }
    bytes += block.length();
    block.begin(block.position() + block.count(), block.count() == 0 ? block.piece() + 1 : 0);
  }

  void sync() throws IOException {
    if (block.count() > 0) {
      writeBlock();
    }
    if (file != null) {
      file.force(false);
    }
    if (!named) {
      for (Path each : DurableFiles.list(directory, ".*\\.cq4t")) {
        DurablePaths.sync(each);
      }
      DurablePaths.sync(directory);
      DurablePaths.sync(DurableFiles.parent(directory));
      named = true;
    }
  }

  @Override
  public void close() throws IOException {
    if (queue != null) {
      queue.close();
    }
    if (file != null) {
      file.close();
    }
  }
}
