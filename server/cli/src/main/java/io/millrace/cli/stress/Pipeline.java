package io.millrace.cli.stress;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.stream.IntStream;

/** The requests in flight on one connection. For one thread. */
final class Pipeline {
  final Connection connection;
  private final SelectionKey key;
  private final Request[] requests;
  private final int[] freeStreams;
  private final Reply reply = new Reply();
  private int free;
  private long heardNs;

  Pipeline(Connection connection, int depth, Selector selector) throws IOException {
    this.connection = connection;
    key = connection.register(selector);
    key.attach(this);
    requests = IntStream.range(0, depth).mapToObj(Request::new).toArray(Request[]::new);
    freeStreams = IntStream.range(0, depth).toArray();
    free = depth;
  }

  boolean hasRoom() {
    return free > 0;
  }

  int inFlight() {
    return requests.length - free;
  }

  /** How long the server has owed an answer and given none. */
  long silenceNs(long nowNs) {
    return inFlight() == 0 ? 0 : nowNs - heardNs;
  }

  void send(Chooser chooser, long dueNs, long nowNs) {
    if (inFlight() == 0) {
      heardNs = nowNs;
    }
    Request request = requests[freeStreams[--free]];
    request.dueNs = dueNs;
    chooser.next(request).writer.write(request, null, connection.out);
  }

  /** Gives up the connection, and returns how many requests that leaves unanswered. */
  int abandon() {
    int lost = inFlight();
    key.cancel();
    connection.out.clear();
    free = requests.length;
    return lost;
  }

  void flush() throws IOException {
    connection.flush(key);
  }

  /**
   * Handles the replies that have arrived. Unless {@code followPages}, scans are left half done.
   */
  void receive(boolean followPages) throws IOException {
    connection.receive();
    long nowNs = System.nanoTime();
    while (connection.next(reply)) {
      heardNs = nowNs;
      Operation operation =
          reply.stream >= 0 && reply.stream < requests.length
              ? requests[reply.stream].operation
              : null;
      if (operation == null) {
        throw new IOException("a reply came on stream " + reply.stream + ", which has no request");
      }
      Request request = requests[reply.stream];
      if (operation.accept(request, reply, nowNs) && followPages) {
        operation.writer.write(request, reply, connection.out);
      } else {
        request.operation = null;
        freeStreams[free++] = request.stream;
      }
    }
  }
}
