package io.millrace.storage.disk;

import static java.util.Objects.requireNonNull;

import io.millrace.stages.Loop;
import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.uring.IoUringIoEvent;
import io.netty.channel.uring.IoUringIoHandle;
import io.netty.channel.uring.IoUringIoOps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The disk on the ring that the loop has for its sockets, so that one system call submits and reaps
 * the I/O of both.
 */
final class UringDisk extends SystemDisk {
  private static final byte OP_FSYNC = 3;
  private static final byte OP_READ = 22;
  private static final byte OP_WRITE = 23;
  private static final int FSYNC_DATASYNC = 1;

  /** More than a device serves at once, and a small part of the ring's completion queue. */
  private static final int SLOTS = 1024;

  private final @Nullable DiskRequest[] requests = new DiskRequest[SLOTS];
  private final int[] results = new int[SLOTS];
  private final IntArrayList freeSlots = new IntArrayList(SLOTS, -1);
  private final IntArrayQueue completedSlots = new IntArrayQueue(2 * SLOTS, -1);
  private final ArrayDeque<DiskRequest> waiting = new ArrayDeque<>();
  private @Nullable IoRegistration ring;

  UringDisk(Loop loop) {
    super(loop.scheduler());
    for (int slot = 0; slot < SLOTS; slot++) {
      freeSlots.pushInt(slot);
    }
    // This runs before any file opens, since opening ends with a task in the same queue.
    loop.scheduler()
        .execute(
            () -> {
              ring = loop.eventLoop().register(new Completions()).syncUninterruptibly().getNow();
              loop.scheduler().addPoller(this::deliver);
            });
  }

  @Override
  DiskFile openFile(Path file, Mode mode) throws IOException {
    return new UringFile(file, Syscalls.open(file, mode), this);
  }

  void submit(DiskRequest request) {
    if (freeSlots.isEmpty()) {
      waiting.add(request);
      return;
    }
    int slot = freeSlots.popInt();
    requests[slot] = request;
    byte opcode =
        switch (request.operation) {
          case READ -> OP_READ;
          case WRITE -> OP_WRITE;
          case SYNC -> OP_FSYNC;
        };
    requireNonNull(ring)
        .submit(
            new IoUringIoOps(
                opcode,
                /* flags= */ (byte) 0,
                /* ioPrio= */ (short) 0,
                ((UringFile) requireNonNull(request.file)).descriptor,
                request.offset + request.transferred,
                request.address + request.transferred,
                request.length - request.transferred,
                opcode == OP_FSYNC ? FSYNC_DATASYNC : 0,
                (long) slot,
                /* union4= */ (short) 0,
                /* personality= */ (short) 0,
                /* union5= */ 0,
                /* union6= */ 0));
  }

  private int deliver() {
    int count = completedSlots.size();
    for (int i = 0; i < count; i++) {
      int slot = completedSlots.pollInt();
      int result = results[slot];
      DiskRequest request = requireNonNull(requests[slot]);
      requests[slot] = null;
      freeSlots.pushInt(slot);
      if (!waiting.isEmpty()) {
        submit(waiting.remove());
      }
      complete(request, result);
    }
    return count;
  }

  private void complete(DiskRequest request, int result) {
    OpenFile file = requireNonNull(request.file);
    if (result >= 0) {
      file.moved(request, result);
    } else if (result == -Syscalls.EAGAIN || result == -Syscalls.EINTR) {
      submit(request);
    } else {
      Syscalls.Failure failure = new Syscalls.Failure(-result);
      file.fail(request, failure.kind(), Reasons.of(failure));
    }
  }

  /** Only takes note: Netty would swallow an exception from a callback, which must end the loop. */
  private final class Completions implements IoUringIoHandle {
    @Override
    public void handle(IoRegistration registration, IoEvent event) {
      IoUringIoEvent completion = (IoUringIoEvent) event;
      int slot = (int) completion.userData();
      results[slot] = completion.res();
      completedSlots.addInt(slot);
    }

    @Override
    public void close() {
      requireNonNull(ring).cancel();
    }
  }
}
