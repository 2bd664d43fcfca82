package io.millrace.node.client;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * The memory for request bodies of one range of sizes, each from its header until its reply. A body
 * gets all that it needs at once, so half-read frames cannot block each other. First come, first
 * served.
 */
final class BodyBudget {
  private final long maxBytes;
  private final SequencedMap<Intake, Integer> waiting = new LinkedHashMap<>();
  private long usedBytes;

  BodyBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Grants the bytes, now or when their turn comes. */
  void ask(Intake intake, int bytes) {
    if (waiting.isEmpty() && fits(bytes)) {
      grant(intake, bytes);
    } else {
      waiting.put(intake, bytes);
    }
  }

  void cancel(Intake intake) {
    waiting.remove(intake);
    release(0);
  }

  /** Counts a body that has arrived under a grant, which is about to be released. */
  void add(int bytes) {
    usedBytes += bytes;
  }

  void release(int bytes) {
    usedBytes -= bytes;
    while (!waiting.isEmpty() && fits(waiting.firstEntry().getValue())) {
      Map.Entry<Intake, Integer> first = waiting.pollFirstEntry();
      grant(first.getKey(), first.getValue());
    }
  }

  boolean hasWaiters() {
    return !waiting.isEmpty();
  }

  private boolean fits(int bytes) {
    return usedBytes == 0 || usedBytes + bytes <= maxBytes;
  }

  private void grant(Intake intake, int bytes) {
    usedBytes += bytes;
    intake.granted(bytes);
  }
}
