package io.millrace.node;

import io.millrace.catalog.Roles;
import io.millrace.cluster.peer.Dialer;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.peer.PeerSecurity;
import io.millrace.cluster.tls.TlsContexts;
import io.millrace.node.auth.Superuser;
import io.millrace.node.config.Settings;
import io.millrace.protocol.cql.Password;
import io.millrace.stages.Loop;
import org.jspecify.annotations.Nullable;

/** The certificates or the password by which this node and its peers know each other. */
final class PeerGuard implements AutoCloseable {
  private final Settings settings;
  private final @Nullable TlsContexts tls;

  PeerGuard(Settings settings) {
    this.settings = settings;
    tls = Gate.load(settings.peers().tls());
  }

  /** The loop is not a shard's. */
  Dialer dialer(Loop loop) {
    Password password = settings.credentials().password();
    PeerSecurity security =
        new PeerSecurity(tls, tls != null || password == null ? null : Superuser.peerKey(password));
    return new Dialer(loop, settings.address(), security);
  }

  /**
   * A password that has been changed, perhaps because it leaked, must not let a node in. Hashes.
   */
  void checkJoiner(Roles roles) {
    if (tls == null
        && roles.requireLogin()
        && !Superuser.isCurrent(settings.credentials(), roles)) {
      throw PeerException.refused(
          "the password that the nodes were started with is no longer that of the superuser"
              + " cassandra: restart them with the present one, or give them the peer.tls"
              + " settings");
    }
  }

  @Override
  public void close() {
    if (tls != null) {
      tls.close();
    }
  }
}
