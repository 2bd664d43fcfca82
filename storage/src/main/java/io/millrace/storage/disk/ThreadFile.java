package io.millrace.storage.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.stages.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** An open file of a {@link ThreadDisk}. */
final class ThreadFile extends OpenFile {
  private static final OpenOption DIRECT = directOption();

  private final ThreadDisk disk;
  private final boolean synchronous;
  private final FileChannel channel;

  ThreadFile(Path path, Disk.Mode mode, ThreadDisk disk) throws IOException {
    super(path, disk.admission);
    this.disk = disk;
    this.synchronous = mode == Disk.Mode.SYNCHRONOUS;
    this.channel = open(path, mode);
  }

  /** Found by name, because naming its class draws a warning that cannot be suppressed. */
  private static OpenOption directOption() {
    try {
      return (OpenOption)
          Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the runtime lacks the module jdk.unsupported", e);
    }
  }

  /** Goes past the page cache, unless the file system refuses or wants larger blocks for it. */
  private static FileChannel open(Path path, Disk.Mode mode) throws IOException {
    Set<OpenOption> options =
        switch (mode) {
          case READ -> Set.of(READ);
          case CREATE -> Set.of(READ, WRITE, CREATE, TRUNCATE_EXISTING);
          case SYNCHRONOUS -> Set.of(READ, WRITE, CREATE);
        };
    FileAttribute<?> ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    try {
      if (Files.getFileStore(path.toAbsolutePath().resolveSibling(".")).getBlockSize()
          <= Disk.BLOCK) {
        Set<OpenOption> direct = new HashSet<>(options);
        direct.add(DIRECT);
        return FileChannel.open(path, direct, ownerOnly);
      }
    } catch (IOException | UnsupportedOperationException _) {
      // If direct I/O was not the cause, the plain attempt reports what is.
    }
    return FileChannel.open(path, options, ownerOnly);
  }

  @Override
  void start(DiskRequest request) {
    Helpers helpers =
        switch (request.operation) {
          case READ -> disk.readers;
          case WRITE -> disk.writers;
          case SYNC -> disk.helpers;
        };
    helpers.execute(
        () -> {
          try {
            int bytes = perform(request);
            disk.scheduler.execute(() -> moved(request, bytes));
          } catch (IOException | RuntimeException e) {
            disk.scheduler.execute(() -> fail(request, Helpers.kind(e), Reasons.of(e)));
          }
        });
  }

  private int perform(DiskRequest request) throws IOException {
    long offset = request.offset + request.transferred;
    ByteBuffer memory =
        Memory.view(request.address + request.transferred, request.length - request.transferred);
    return switch (request.operation) {
      case READ -> Math.max(0, channel.read(memory, offset));
      case WRITE -> write(memory, offset);
      case SYNC -> {
        channel.force(false);
        yield 0;
      }
    };
  }

  /** Syncs by a call of its own, because on macOS O_DSYNC stops short of the drive's cache. */
  private int write(ByteBuffer memory, long offset) throws IOException {
    int bytes = channel.write(memory, offset);
    if (synchronous) {
      channel.force(false);
    }
    return bytes;
  }

  @Override
  public CompletableFuture<Long> size() {
    return disk.helpers.call("measure", path(), channel::size);
  }

  @Override
  CompletableFuture<Void> release() {
    return disk.helpers.run("close", path(), channel::close);
  }
}
