package io.millrace.cluster.tls;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives connections their TLS, from the newest good content of a node's PEM files. Connections keep
 * what they began with. The costly steps of a handshake run on this object's threads, so a loop
 * only encrypts. Any thread may ask for a handler.
 */
public final class TlsContexts implements AutoCloseable {
  private static final int THREADS = 2;
  private static final long LOOK_MILLIS = 500;

  /** A peer that does not read must not keep its connection's memory by that. */
  private static final long GOODBYE_MILLIS = 100;

  private static final Logger LOG = LoggerFactory.getLogger(TlsContexts.class);

  private record Content(PemFile certificate, PemFile key, @Nullable PemFile authorities) {}

  private final TlsFiles files;
  private final ScheduledThreadPoolExecutor threads;
  private volatile SSLContext context;

  // What the last look found and what was last acted on: a Content, or why there was none.
  private Object seen;
  private Object handled;

  /** Call from a thread that is not pinned, because the new threads inherit its cores. */
  public TlsContexts(TlsFiles files) throws IOException {
    this.files = files;
    Content content = read();
    Identity identity = Identity.of(content.certificate, content.key);
    if (hasExpired(identity)) {
      LOG.warn("{} has expired, so clients will refuse it", files.certificate());
    }
    context = contextOf(identity, content);
    seen = content;
    handled = content;
    threads = new ScheduledThreadPoolExecutor(THREADS, new DefaultThreadFactory("tls", true));
    threads.prestartAllCoreThreads();
    var _ =
        threads.scheduleWithFixedDelay(this::look, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The loop hands over the costly steps through what {@code via} makes of the threads. */
  public SslHandler server(ClientAuth clientAuth, UnaryOperator<Executor> via) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    if (clientAuth == ClientAuth.REQUIRE) {
      engine.setNeedClientAuth(true);
    } else {
      engine.setWantClientAuth(clientAuth == ClientAuth.OPTIONAL);
    }
    return handlerOf(engine, via.apply(threads));
  }

  /** Peers change their addresses, so it is the issuer of a certificate that counts, not a name. */
  public SslHandler peerClient() {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(true);
    return handlerOf(engine, threads);
  }

  private static SslHandler handlerOf(SSLEngine engine, Executor costlySteps) {
    SslHandler handler = new SslHandler(engine, costlySteps);
    handler.setCloseNotifyFlushTimeoutMillis(GOODBYE_MILLIS);
    return handler;
  }

  /**
   * Content is compared, since links and mounts make times unreliable. It counts only once two
   * looks agree, so that a renewal which writes one file after another is taken whole.
   */
  private void look() {
    Object found;
    try {
      found = read();
    } catch (IOException e) {
      found = String.valueOf(e.getMessage());
    }
    if (found.equals(seen) && !found.equals(handled)) {
      handled = found;
      if (found instanceof Content content) {
        replace(content);
      } else {
        keep(found);
      }
    }
    seen = found;
  }

  private void replace(Content content) {
    try {
      Identity identity = Identity.of(content.certificate, content.key);
      if (hasExpired(identity)) {
        throw content.certificate.fault("has expired");
      }
      context = contextOf(identity, content);
      LOG.info("Reloaded {}, which is valid until {}", files.certificate(), endOf(identity));
    } catch (IOException | RuntimeException e) {
      keep(String.valueOf(e.getMessage()));
    }
  }

  private static void keep(Object reason) {
    LOG.warn("Keeping the TLS certificates that are in use: {}", reason);
  }

  private Content read() throws IOException {
    Path authorities = files.authorities();
    return new Content(
        PemFile.read(files.certificate()),
        PemFile.read(files.key()),
        authorities == null ? null : PemFile.read(authorities));
  }

  private static SSLContext contextOf(Identity identity, Content content) throws IOException {
    List<X509Certificate> trusted =
        content.authorities == null ? List.of() : content.authorities.certificates();
    return SslContexts.of(identity, trusted);
  }

  private static Instant endOf(Identity identity) {
    return identity.chain().getFirst().getNotAfter().toInstant();
  }

  private static boolean hasExpired(Identity identity) {
    return endOf(identity).isBefore(Instant.now());
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
