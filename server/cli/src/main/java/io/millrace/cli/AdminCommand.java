package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.node.admin.BrowserGuard;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that is the path of the same name on a node's admin port. It prints the reply. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class AdminCommand implements Callable<Integer> {
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  @Spec CommandSpec spec;
  @ParentCommand Commands root;
  @Mixin final AdminAddress admin = new AdminAddress();

  /** Waits for as long as the node takes. {@code names} is a keyspace and then its tables. */
  final int send(String method, List<String> names) throws IOException {
    InetSocketAddress address = admin.resolve(root.admin);
    String authority =
        NetUtil.toSocketAddressString(
            NetUtil.toAddressString(address.getAddress()), address.getPort());
    URI target = URI.create("http://" + authority + "/" + spec.name() + query(names));
    HttpURLConnection http = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
    http.setRequestMethod(method);
    http.setRequestProperty(BrowserGuard.COMMAND_HEADER, "yes");
    http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
    http.setInstanceFollowRedirects(false);
    try {
      return print(http);
    } catch (IOException e) {
      throw new IOException(
          "No answer from an admin port at %s: %s".formatted(authority, e.getMessage()), e);
    }
  }

  private int print(HttpURLConnection http) throws IOException {
    boolean succeeded = http.getResponseCode() == HttpURLConnection.HTTP_OK;
    PrintWriter out = succeeded ? spec.commandLine().getOut() : spec.commandLine().getErr();
    try (InputStream body = succeeded ? http.getInputStream() : http.getErrorStream()) {
      if (body == null) {
        throw new IOException("what answers is not Millrace's admin port");
      }
      out.print(new String(body.readAllBytes(), UTF_8));
    }
    out.flush();
    return succeeded ? 0 : 1;
  }

  private static String query(List<String> names) {
    StringBuilder query = new StringBuilder();
    for (String name : names) {
      query.append(query.isEmpty() ? "?keyspace=" : "&table=");
      query.append(URLEncoder.encode(name, UTF_8));
    }
    return query.toString();
  }
}
