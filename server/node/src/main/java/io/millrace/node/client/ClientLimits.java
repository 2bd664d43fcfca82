package io.millrace.node.client;

import io.millrace.node.config.Settings;
import io.millrace.query.run.Call;

/**
 * What one shard lets its clients hold, as parts of its heap. The parts leave room for the schema,
 * and for the copies that the one request being worked on makes.
 */
public record ClientLimits(long heapBytes, int maxFrameBytes, long timeoutNs) {
  /** Bodies above this size wait apart from smaller ones, which they would hold up for long. */
  static final int LARGE_BODY_BYTES = 256 << 10;

  private static final int MAX_CONNECTIONS = 16_000;
  private static final int MAX_REQUESTS = 4096;
  private static final int MIN_REQUESTS = 128;

  /** A request in progress can hold a body and a reply of the size that needs no asking. */
  private static final int REQUEST_BYTES = 2 * Call.FREE_BYTES;

  /** Several times what a connection takes with a little input waiting. */
  private static final int CONNECTION_BYTES = 32 << 10;

  public static ClientLimits of(Settings settings) {
    return new ClientLimits(
        settings.heapBytesPerShard(),
        settings.maxFrameBytes(),
        settings.requestTimeout().toNanos());
  }

  int connections() {
    return (int) Math.min(heapBytes / CONNECTION_BYTES, MAX_CONNECTIONS);
  }

  /** The most in progress at once. */
  public int requests() {
    return Math.clamp(heapBytes / 4 / REQUEST_BYTES, MIN_REQUESTS, MAX_REQUESTS);
  }

  int requestsPerConnection() {
    return requests() / 2;
  }

  /** When decoders hold more, sockets are read in small steps, and only as far as needed. */
  long inputBytes() {
    return heapBytes / 16;
  }

  long mediumBodyBytes() {
    return heapBytes / 48;
  }

  long largeBodyBytes() {
    return heapBytes / 8;
  }

  /** For replies that wait for their sockets and hold no {@link Room}. */
  long unsentBytes() {
    return heapBytes / 16;
  }

  /** The size of the {@link Room}. */
  long bulkBytes() {
    return heapBytes / 6;
  }

  long bulkBytesPerConnection() {
    return bulkBytes() / 4;
  }

  /** A third more than the largest frame that the heap allows, so what was written can be read. */
  public long bulkBytesPerRequest() {
    return heapBytes / 9;
  }
}
