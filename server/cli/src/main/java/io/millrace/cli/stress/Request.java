package io.millrace.cli.stress;

import org.jspecify.annotations.Nullable;

/** One request in flight, over all its pages. Reused; its bytes can be made again from it. */
final class Request {
  final int stream;

  /** Null while the stream is free. */
  @Nullable Operation operation;

  long partition;
  long row;
  long chance;
  long dueNs;
  long rowsReturned;

  Request(int stream) {
    this.stream = stream;
  }
}
