package io.millrace.node.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Answers one HTTP request and closes, so that no connection can queue work or stay idle. */
final class AdminConnection extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final int MAX_BODY_BYTES = 1024;
  private static final int PATIENCE_SECONDS = 30;

  private final Routes routes;
  private final Future<?> timeout;
  private boolean asked;

  private AdminConnection(Channel channel, Routes routes) {
    this.routes = routes;
    timeout = channel.eventLoop().schedule(() -> drop(channel), PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  static void serve(Channel channel, Routes routes) {
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpObjectAggregator(MAX_BODY_BYTES),
            new AdminConnection(channel, routes));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    if (asked) {
      return;
    }
    asked = true;
    timeout.cancel(false);
    if (request.decoderResult().isSuccess()) {
      routes.answer(request, reply -> send(context, reply));
    } else {
      send(context, new Reply(BAD_REQUEST, "This is the admin port, which speaks HTTP.\n"));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    timeout.cancel(false);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LoggerFactory.getLogger(AdminConnection.class).debug("An admin connection failed", cause);
    drop(context.channel());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows the close.
  private static void drop(Channel channel) {
    channel.close();
  }

  private static void send(ChannelHandlerContext context, Reply reply) {
    if (!context.channel().isActive()) {
      return;
    }
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, reply.status(), Unpooled.copiedBuffer(reply.text(), UTF_8));
    response
        .headers()
        // The version is Prometheus's; to every other client this is plain text.
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
        .set("x-content-type-options", "nosniff")
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
  }
}
