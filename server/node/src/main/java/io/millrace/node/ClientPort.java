package io.millrace.node;

import io.millrace.stages.Loop;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The CQL port. It deals the connections out to the shards in turn. */
final class ClientPort extends Listener {

  /** A connection with more than the high mark unsent takes no requests until it is at the low. */
  private static final WriteBufferWaterMark UNSENT = new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final List<Loop> loops;
  private final List<Shard> shards;
  private final Gate gate;
  private final BooleanSupplier requiresLogin;

  private int next;

  ClientPort(
      Loop acceptor,
      List<Loop> loops,
      List<Shard> shards,
      Gate gate,
      BooleanSupplier requiresLogin) {
    this.requiresLogin = requiresLogin;
    super(acceptor);
    this.gate = gate;
    this.loops = loops;
    this.shards = shards;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
    Channel channel = loops.get(next).transport().adopt((Channel) message);
    Shard shard = shards.get(next);
    channel.config().setOption(ChannelOption.TCP_NODELAY, true);
    channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
    channel.config().setWriteBufferWaterMark(UNSENT);
    gate.encrypt(channel, true, loops.get(next).scheduler()::awaiting);
    boolean stranger = gate.tls() != null || requiresLogin.getAsBoolean();
    channel
        .pipeline()
        .addLast(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel registered) {
                shard.clients().serve(registered, stranger);
              }
            });
    EventLoop loop = loops.get(next).eventLoop();
    var _ = loop.register(channel);
    next = (next + 1) % shards.size();
  }
}
