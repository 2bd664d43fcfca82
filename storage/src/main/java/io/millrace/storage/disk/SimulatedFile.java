package io.millrace.storage.disk;

import static io.millrace.storage.disk.Disk.BLOCK;
import static io.millrace.storage.disk.SimulatedDisk.INJECTED_ERROR;
import static io.millrace.storage.disk.SimulatedDisk.NO_SPACE;

import io.millrace.stages.Memory;
import io.millrace.storage.disk.DiskException.Kind;
import io.millrace.storage.disk.SimulatedFileSystem.Sync;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** An open file of a {@link SimulatedDisk}. */
final class SimulatedFile extends OpenFile {
  private final Disk.Mode mode;
  private final SimulatedContent content;
  private final SimulatedDisk disk;
  private final SimulatedFileSystem system;

  SimulatedFile(Path path, Disk.Mode mode, SimulatedContent content, SimulatedDisk disk) {
    super(path, disk.admission);
    this.mode = mode;
    this.content = content;
    this.disk = disk;
    this.system = disk.system;
    disk.openFiles++;
  }

  @Override
  void start(DiskRequest request) {
    long offset = request.offset + request.transferred;
    long address = request.address + request.transferred;
    int count = (request.length - request.transferred) / BLOCK;
    boolean stopsShort = count > 1 && system.random.nextInt(32) == 0;
    int blockCount = stopsShort ? system.random.nextInt(1, count) : count;
    switch (request.operation) {
      case READ -> disk.later(() -> completeRead(request, offset, address, blockCount), () -> {});
      case WRITE -> {
        byte[][] blocks = new byte[blockCount][];
        for (int i = 0; i < blockCount; i++) {
          blocks[i] = Memory.toArray(address + (long) i * BLOCK, BLOCK);
        }
        disk.later(() -> completeWrite(request, offset, blocks), () -> writePart(offset, blocks));
      }
      case SYNC -> {
        long changes = content.changeCount();
        disk.later(() -> completeSync(request, changes), () -> {});
      }
    }
  }

  private void completeRead(DiskRequest request, long offset, long address, int blockCount) {
    if (system.failsNow(path())) {
      fail(request, Kind.OTHER, INJECTED_ERROR);
      return;
    }
    int bytes = Math.clamp(content.size() - offset, 0, blockCount * BLOCK);
    for (int at = 0; at < bytes; at += BLOCK) {
      Memory.copy(content.block((offset + at) / BLOCK), 0, address + at, BLOCK);
    }
    moved(request, bytes);
  }

  private void completeWrite(DiskRequest request, long offset, byte[][] blocks) {
    if (mode == Disk.Mode.READ) {
      fail(request, Kind.OTHER, "Bad file descriptor");
    } else if (system.failsNow(path())) {
      writePart(offset, blocks);
      fail(request, Kind.OTHER, INJECTED_ERROR);
    } else {
      int fitting = fitting(offset, blocks.length);
      boolean durably = mode == Disk.Mode.SYNCHRONOUS && system.honours(Sync.SYNCHRONOUS_WRITE);
      for (int i = 0; i < fitting; i++) {
        if (durably) {
          content.putDurably(offset / BLOCK + i, blocks[i]);
        } else {
          content.put(offset / BLOCK + i, blocks[i]);
        }
      }
      if (fitting == 0 && blocks.length > 0) {
        fail(request, Kind.FULL, NO_SPACE);
      } else {
        moved(request, fitting * BLOCK);
      }
    }
  }

  /** What a write that failed or was cut off leaves behind: any of its blocks, none durably. */
  private void writePart(long offset, byte[][] blocks) {
    double share = SimulatedDirectory.keptShare(system.random);
    int fitting = mode == Disk.Mode.READ ? 0 : fitting(offset, blocks.length);
    for (int i = 0; i < fitting; i++) {
      if (system.random.nextDouble() < share) {
        content.put(offset / BLOCK + i, blocks[i]);
      }
    }
  }

  private int fitting(long offset, int blockCount) {
    return offset + (long) blockCount * BLOCK <= content.size()
        ? blockCount
        : Math.clamp((content.size() + system.freeBytes() - offset) / BLOCK, 0, blockCount);
  }

  /** As on Linux, what a failed sync could not write is not written by the next one either. */
  private void completeSync(DiskRequest request, long changes) {
    if (system.failsNow(path())) {
      content.abandonUnsynced(system.random);
      fail(request, Kind.OTHER, INJECTED_ERROR);
    } else {
      content.sync(system.honours(Sync.FILE) ? changes : 0);
      moved(request, 0);
    }
  }

  @Override
  public CompletableFuture<Long> size() {
    return disk.call("measure", path(), content::size);
  }

  @Override
  CompletableFuture<Void> release() {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    disk.later(
        () -> {
          disk.openFiles--;
          var _ = closed.complete(null);
        },
        () -> {});
    return closed;
  }
}
