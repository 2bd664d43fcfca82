package io.millrace.node.client;

import io.millrace.node.config.Settings;
import io.millrace.query.run.Call;

/**
 * What one shard lets its clients hold.
 *
 * @param requests the most in progress at once
 * @param bulkBytes the most for large replies and mutations together, and again for large bodies
 */
public record ClientLimits(int requests, long bulkBytes, int maxFrameBytes, long timeoutNs) {
  static final int CONNECTIONS = 16_000;

  private static final int MAX_REQUESTS = 4096;
  private static final int MIN_REQUESTS = 128;

  /** A request in progress can hold a body and a reply of the size that needs no asking. */
  private static final int REQUEST_BYTES = 2 * Call.FREE_BYTES;

  /** Requests live on the heap, where a reply takes up to three times its size as it grows. */
  public static ClientLimits of(Settings settings, long heapBytes) {
    long heapShare = heapBytes / settings.shards();
    long bulkBytes = Math.min(settings.requestBytesPerShard(), heapShare / 6);
    return new ClientLimits(
        Math.clamp(heapShare / 2 / REQUEST_BYTES, MIN_REQUESTS, MAX_REQUESTS),
        Math.max(bulkBytes, 3L * settings.maxFrameBytes()),
        settings.maxFrameBytes(),
        settings.requestTimeout().toNanos());
  }

  int requestsPerConnection() {
    return requests / 2;
  }

  long bulkBytesPerConnection() {
    return bulkBytes / 4;
  }

  long bulkBytesPerRequest() {
    return bulkBytes / 2;
  }

  /** How many connections may be in the middle of a large frame at once. */
  int largeReaders() {
    return (int) Math.max(2, bulkBytes / 2 / maxFrameBytes);
  }
}
