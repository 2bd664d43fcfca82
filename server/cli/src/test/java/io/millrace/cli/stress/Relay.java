package io.millrace.cli.stress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Stands between the command and a node, and misbehaves once, at a request that holds some text.
 */
final class Relay implements AutoCloseable {
  interface Mischief {
    void strike(Socket client) throws IOException, InterruptedException;
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicBoolean struck = new AtomicBoolean();
  private final String trigger;
  private final Mischief mischief;

  Relay(int nodePort, String trigger, Mischief mischief) throws IOException {
    this.trigger = trigger;
    this.mischief = mischief;
    threads.execute(() -> serve(nodePort));
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serve(int nodePort) {
    try (Socket client = listener.accept();
        Socket node = new Socket(InetAddress.getLoopbackAddress(), nodePort)) {
      client.setTcpNoDelay(true);
      node.setTcpNoDelay(true);
      var _ = threads.submit(() -> node.getInputStream().transferTo(client.getOutputStream()));
      byte[] bytes = new byte[1 << 16];
      for (int count; (count = client.getInputStream().read(bytes)) > 0; ) {
        if (new String(bytes, 0, count, ISO_8859_1).contains(trigger) && !struck.getAndSet(true)) {
          mischief.strike(client);
        }
        node.getOutputStream().write(bytes, 0, count);
      }
    } catch (IOException | InterruptedException ended) {
      // The mischief, or the end of the test, closes the sockets.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    threads.close();
  }
}
