package io.millrace.node.admin;

import io.millrace.node.Node;
import io.millrace.node.client.Strangers;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Listens on the admin port. HTTP, the metrics and the worker threads are loaded by the first
 * connection; until then there is one thread, asleep in the kernel.
 */
public final class AdminServer implements AutoCloseable {
  private static final int MAX_STRANGERS = 128;

  private final Node node;

  /** The routes that the process adds to the node's. */
  private final List<RouteGroup> more;

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("admin", true), NioIoHandler.newFactory());
  private final int port;

  /** Made on first use. {@link #close} reads it once the loop has ended. */
  private @Nullable Dispatcher dispatcher;

  /** Call from a thread that is not pinned, because the admin threads inherit its cores. */
  public AdminServer(Node node, RouteGroup... more) throws IOException {
    this.node = node;
    this.more = List.of(more);
    Strangers strangers =
        new Strangers(MAX_STRANGERS, node.settings().ports().loginTimeout().toNanos());
    InetSocketAddress address =
        new InetSocketAddress(node.settings().address(), node.settings().adminPort());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channelFactory(NioServerSocketChannel::new)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    node.gate().encrypt(channel, false, UnaryOperator.identity());
                    strangers.watch(channel);
                    AdminConnection.serve(channel, dispatcher());
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw new IOException(
          "Cannot open the admin port on %s: %s. Stop what uses it, or change admin.port."
              .formatted(NetUtil.toSocketAddressString(address), bound.cause().getMessage()),
          bound.cause());
    }
    port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  public int port() {
    return port;
  }

  List<Route> routes() {
    return dispatcher().routes();
  }

  private synchronized Dispatcher dispatcher() {
    if (dispatcher == null) {
      dispatcher = new Dispatcher(node, more);
    }
    return dispatcher;
  }

  /** Drops the connections. A command that has begun runs on until the node closes. */
  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    if (dispatcher != null) {
      dispatcher.close();
    }
  }
}
