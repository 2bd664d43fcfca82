package io.millrace.node;

import io.millrace.cluster.tls.TlsContexts;
import io.millrace.cluster.tls.TlsFiles;
import io.millrace.node.config.PortSettings;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The TLS in front of a node's ports, if it has any. Any thread may call. */
public final class Gate implements AutoCloseable {
  private final PortSettings settings;
  private volatile @Nullable TlsContexts tls;

  Gate(PortSettings settings) {
    this.settings = settings;
  }

  /** Reads the certificates. Call it before any port opens. */
  void open() {
    tls = load(settings.tls());
  }

  /** Null without files. Files that cannot be used stop the node's start. */
  static @Nullable TlsContexts load(Optional<TlsFiles> files) {
    try {
      return files.isEmpty() ? null : new TlsContexts(files.get());
    } catch (IOException e) {
      throw new NodeException(String.valueOf(e.getMessage()), e);
    }
  }

  public @Nullable TlsContexts tls() {
    return tls;
  }

  /**
   * Makes an accepted channel speak TLS, if that is on.
   *
   * @param insist where clients need a certificate, whether the handshake fails without one
   */
  public void encrypt(Channel channel, boolean insist, UnaryOperator<Executor> via) {
    TlsContexts contexts = tls;
    if (contexts != null) {
      ClientAuth asked = insist ? ClientAuth.REQUIRE : ClientAuth.OPTIONAL;
      channel
          .pipeline()
          .addLast(
              contexts.server(settings.requireClientCertificate() ? asked : ClientAuth.NONE, via));
    }
  }

  @Override
  public void close() {
    TlsContexts contexts = tls;
    if (contexts != null) {
      contexts.close();
    }
  }
}
