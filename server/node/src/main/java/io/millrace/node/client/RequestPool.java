package io.millrace.node.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * One shard's idle requests. They are reused last in, first out, and those for reads are kept
 * apart: reads mostly end within a turn, so a few requests that stay in the processor's cache serve
 * them all, while writes hold many until their sync.
 */
final class RequestPool implements AutoCloseable {
  private final int limit;
  private final Supplier<Request> factory;
  private final List<Request> made = new ArrayList<>();
  private final ArrayDeque<Request> forReads = new ArrayDeque<>();
  private final ArrayDeque<Request> forOthers = new ArrayDeque<>();

  RequestPool(int limit, Supplier<Request> factory) {
    this.limit = limit;
    this.factory = factory;
  }

  /** The caller sees to it that fewer than the limit are out. */
  Request take(boolean read) {
    Request request = (read ? forReads : forOthers).poll();
    if (request == null && made.size() >= limit) {
      request = (read ? forOthers : forReads).pop();
    } else if (request == null) {
      request = factory.get();
      made.add(request);
    }
    request.takenForRead = read;
    return request;
  }

  void give(Request request) {
    (request.takenForRead ? forReads : forOthers).push(request);
  }

  @Override
  public void close() {
    made.forEach(Request::close);
  }
}
