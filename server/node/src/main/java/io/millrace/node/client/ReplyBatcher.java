package io.millrace.node.client;

import io.millrace.protocol.wire.WireWriter;
import io.millrace.stages.Poller;
import io.millrace.stages.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Lends one shard's outboxes their writers, and decides when their replies leave. Only the shard's
 * thread may call.
 */
final class ReplyBatcher implements Poller {
  private static final int FRAMING_FRACTION = 128;
  private static final int KEPT_WRITERS = 16;
  private static final int KEPT_FRAME_BYTES = 512 << 10;

  private final Scheduler scheduler;
  private final BooleanSupplier requestsAreReady;
  private final List<Outbox> unsent = new ArrayList<>();
  private final ArrayDeque<WireWriter> writers = new ArrayDeque<>();
  private final WireWriter frameWriter = new WireWriter();
  private long unsentSinceNs;

  ReplyBatcher(Scheduler scheduler, BooleanSupplier requestsAreReady) {
    this.scheduler = scheduler;
    this.requestsAreReady = requestsAreReady;
  }

  /** Lends a writer until the end of the turn, when the outbox is flushed. */
  WireWriter borrowWriter(Outbox outbox) {
    unsentSinceNs = unsent.isEmpty() ? scheduler.nowNs() : unsentSinceNs;
    unsent.add(outbox);
    return writers.isEmpty() ? new WireWriter(1024) : writers.pop();
  }

  /** An empty writer for the frames of so many bytes, for use until the next call. */
  WireWriter frameWriter(int bytes) {
    frameWriter.reset(KEPT_FRAME_BYTES);
    frameWriter.extend(bytes + bytes / FRAMING_FRACTION); // Growing later would hold two copies.
    frameWriter.clear();
    return frameWriter;
  }

  /**
   * A send costs as much as ten requests. So while more requests are ready to start, replies wait a
   * little for theirs; with nothing else to do they leave at once.
   */
  @Override
  public int poll() {
    if (unsent.isEmpty()) {
      return 0;
    }
    if (requestsAreReady.getAsBoolean()
        && scheduler.nowNs() - unsentSinceNs < scheduler.limits().quotaNs()) {
      return 1;
    }
    int count = 0;
    for (; count < unsent.size(); count++) {
      WireWriter writer = unsent.get(count).flush();
      if (writers.size() < KEPT_WRITERS) {
        writer.clear();
        writers.push(writer);
      }
    }
    unsent.clear();
    frameWriter.reset(KEPT_FRAME_BYTES);
    return count;
  }
}
