package io.millrace.node.client;

import io.millrace.node.config.Settings;
import io.millrace.query.run.Call;

/**
 * What one shard lets its clients hold, as parts of its heap. When all are full at once they take
 * about two thirds, which leaves room for the schema, for prepared statements, and for the copies
 * that the one request being worked on makes.
 *
 * @param connectionBytes the heap that an idle connection takes
 */
public record ClientLimits(
    long heapBytes,
    int maxFrameBytes,
    int connectionBytes,
    long timeoutNs,
    long queueWaitNs,
    long loginTimeoutNs) {
  /** Bodies above this size wait apart from smaller ones, which they would hold up for long. */
  static final int LARGE_BODY_BYTES = 256 << 10;

  /** A request in progress can hold a body and a reply of the size that needs no asking. */
  static final int REQUEST_BYTES = 2 * Call.FREE_BYTES;

  private static final int MAX_CONNECTIONS = 32_768;
  private static final int MAX_REQUESTS = 4096;
  private static final int MIN_REQUESTS = 64;
  private static final int PLAIN_CONNECTION_BYTES = 2560;
  private static final int TLS_CONNECTION_BYTES = 8 << 10;

  public static ClientLimits of(Settings settings) {
    return new ClientLimits(
        settings.heapBytesPerShard(),
        settings.maxFrameBytes(),
        settings.ports().tls().isPresent() ? TLS_CONNECTION_BYTES : PLAIN_CONNECTION_BYTES,
        settings.requestTimeout().toNanos(),
        settings.ports().maxQueueWait().toNanos(),
        settings.ports().loginTimeout().toNanos());
  }

  int connections() {
    return (int) Math.min(heapBytes / 8 / connectionBytes, MAX_CONNECTIONS);
  }

  /** The most connections that have not logged in. Their bytes count as input. */
  int strangers() {
    return (int) (inputBytes() / Strangers.MAX_BYTES);
  }

  /** The most in progress at once. */
  public int requests() {
    return Math.clamp(heapBytes / 8 / REQUEST_BYTES, MIN_REQUESTS, MAX_REQUESTS);
  }

  /** When decoders hold more, sockets are read in small steps, and only as far as needed. */
  long inputBytes() {
    return heapBytes / 16;
  }

  /** Leaves a small step for every connection. Past it, one that takes more is closed. */
  long mostInputBytes() {
    return 2 * inputBytes();
  }

  long mediumBodyBytes() {
    return heapBytes / 48;
  }

  /** As much as the largest frame that the heap allows. */
  long largeBodyBytes() {
    return heapBytes / 12;
  }

  /** For replies that wait for their sockets and hold no {@link Room}. They are off the heap. */
  long unsentBytes() {
    return heapBytes / 16;
  }

  /** For large arrays that wait for the next request or reply. */
  public long spareBytes() {
    return heapBytes / 48;
  }

  /** The size of the {@link Room}. */
  long bulkBytes() {
    return heapBytes / 6;
  }

  /** A third more than the largest frame that the heap allows, so what was written can be read. */
  public long bulkBytesPerRequest() {
    return heapBytes / 9;
  }

  /** How long a client may leave its replies unread while others need the memory. */
  long stallNs() {
    return timeoutNs / 10;
  }
}
