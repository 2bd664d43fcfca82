package io.millrace.node.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.NetUtil;

/** Keeps out web pages, which can make an operator's browser call any port that it reaches. */
public final class BrowserGuard {
  /** No page can add a header to a request without a consent that this server never gives. */
  public static final String COMMAND_HEADER = "X-Millrace-Command";

  private BrowserGuard() {}

  static void check(HttpRequest request, boolean onLoopback) {
    if (request.headers().contains(HttpHeaderNames.ORIGIN)) {
      throw new Refusal(FORBIDDEN, "Web pages may not call the admin port.");
    }
    // A page whose own name was pointed at loopback could else read replies. Off loopback a node
    // is scraped under names that it cannot know.
    if (onLoopback && !isLiteralOrLocalhost(request.headers().get(HttpHeaderNames.HOST, ""))) {
      throw new Refusal(FORBIDDEN, "Call this node by its IP address, or as localhost.");
    }
    if (request.method().equals(HttpMethod.POST) && !request.headers().contains(COMMAND_HEADER)) {
      throw new Refusal(FORBIDDEN, "A command needs the header '" + COMMAND_HEADER + ": yes'.");
    }
  }

  private static boolean isLiteralOrLocalhost(String authority) {
    String host = authority.replaceFirst(":\\d*$", "");
    return host.equalsIgnoreCase("localhost")
        || NetUtil.isValidIpV4Address(host)
        || NetUtil.isValidIpV6Address(host);
  }
}
