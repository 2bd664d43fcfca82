package io.millrace.cli.migrate;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import io.millrace.cli.DriverSettings;
import io.millrace.protocol.cql.Password;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one cluster. Its local data centre is that of the host.
 *
 * @param address a host, with or without a port
 */
record Endpoint(
    String address, @Nullable String user, @Nullable Password password, @Nullable SSLContext tls) {
  private static final int DEFAULT_PORT = 9042;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** By default the driver would also hide a user's keyspace whose name starts like these. */
  private static final List<String> NOT_THE_SYSTEMS =
      List.of(
          "!system",
          "!/^system_(schema|auth|auth_v2|traces|views|virtual_schema|replicated_keys)$/",
          "!/^system_distributed(_everywhere)?$/");

  CqlSession connect(boolean readsSchema) throws IOException {
    DriverConfigLoader config =
        DriverSettings.common()
            .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "LOCAL_QUORUM")
            .withStringList(
                DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, NOT_THE_SYSTEMS)
            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, readsSchema)
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PATIENCE)
            .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
            .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, PATIENCE)
            .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
            .build();
    InetSocketAddress socket = socket();
    CqlSessionBuilder builder =
        CqlSession.builder().withConfigLoader(config).addContactPoint(socket);
    if (user != null && password != null) {
      builder = builder.withAuthCredentials(user, password.text());
    }
    if (tls != null) {
      // The other nodes' certificates must name them as the user named this one.
      boolean byName = !socket.getHostString().equals(socket.getAddress().getHostAddress());
      builder =
          builder.withSslEngineFactory(new ProgrammaticSslEngineFactory(tls, null, true, byName));
    }
    try {
      return builder.build();
    } catch (DriverException e) {
      throw new IOException("Cannot connect to " + address + ": " + e.getMessage(), e);
    }
  }

  private InetSocketAddress socket() throws IOException {
    try {
      URI uri = new URI(null, address, null, null, null).parseServerAuthority();
      return new InetSocketAddress(
          InetAddress.getByName(uri.getHost()), uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort());
    } catch (URISyntaxException | UnknownHostException e) {
      throw new IOException("'" + address + "' is not a known HOST or HOST:PORT", e);
    }
  }
}
