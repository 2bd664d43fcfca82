package io.millrace.cli;

import io.millrace.node.config.Setting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which node to call. */
final class AdminAddress {
  @Option(
      names = {"-h", "--host"},
      paramLabel = "ADDRESS",
      description = "The node to call. Default: 127.0.0.1.")
  @Nullable String host;

  @Option(
      names = {"-p", "--port"},
      paramLabel = "PORT",
      description = "Its admin port. Default: 9180.")
  @Nullable Integer port;

  boolean isGiven() {
    return host != null || port != null;
  }

  /** Takes what is not given here from {@code outer}, and then from the defaults. */
  InetSocketAddress resolve(AdminAddress outer) throws IOException {
    String name =
        host != null ? host : Objects.requireNonNullElse(outer.host, Setting.ADDRESS.defaultText());
    int number =
        Optional.ofNullable(port != null ? port : outer.port)
            .orElse(Integer.valueOf(Setting.ADMIN_PORT.defaultText()));
    if (number < 1 || number > 65_535) {
      throw new IOException("The port must be from 1 to 65535, not " + number);
    }
    return new InetSocketAddress(InetAddress.getAllByName(name)[0], number);
  }
}
