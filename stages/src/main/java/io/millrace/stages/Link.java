package io.millrace.stages;

import org.agrona.concurrent.OneToOneConcurrentArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A round trip between two shards: the origin sends an item, the target works on it and sends it
 * back.
 *
 * <p>No more than {@code capacity} items are away at once and both queues hold that many, so
 * sending back never waits, and two shards that are both full cannot deadlock. Each side wakes the
 * other once a batch, in its flush.
 */
public final class Link<T> {
  private final OneToOneConcurrentArrayQueue<T> outbound;
  private final OneToOneConcurrentArrayQueue<T> inbound;
  private final Origin origin;
  private final Target target;

  public Link(Scheduler originShard, Scheduler targetShard, int capacity) {
    outbound = new OneToOneConcurrentArrayQueue<>(capacity);
    inbound = new OneToOneConcurrentArrayQueue<>(capacity);
    origin = new Origin(targetShard, capacity);
    target = new Target(originShard);
  }

  public Origin origin() {
    return origin;
  }

  public Target target() {
    return target;
  }

  /** What both ends share: the duty to wake the other after publishing to it. */
  public abstract static sealed class End {
    private final Scheduler other;
    boolean published;

    End(Scheduler other) {
      this.other = other;
    }

    /** Wakes the other shard if anything was sent since the last flush. */
    public final int flush() {
      if (!published) {
        return 0;
      }
      published = false;
      other.wake();
      return 1;
    }
  }

  /** The end that only the origin's thread may call. */
  public final class Origin extends End {
    private int credits;

    private Origin(Scheduler targetShard, int capacity) {
      super(targetShard);
      credits = capacity;
    }

    public boolean hasRoom() {
      return credits > 0;
    }

    /** Hands the item to the target. The caller has checked {@link #hasRoom}. */
    public void send(T item) {
      credits--;
      outbound.add(item);
      published = true;
    }

    /** Takes an item that has come back, if there is one. */
    public @Nullable T receive() {
      T item = inbound.poll();
      if (item != null) {
        credits++;
      }
      return item;
    }
  }

  /** The end that only the target's thread may call. */
  public final class Target extends End {
    private Target(Scheduler originShard) {
      super(originShard);
    }

    /** The next item, left queued so that a full stage can hold it back. */
    public @Nullable T peek() {
      return outbound.peek();
    }

    /** Takes the item that {@link #peek} gave. */
    public void remove() {
      outbound.remove();
    }

    public void sendBack(T item) {
      inbound.add(item);
      published = true;
    }
  }
}
