package io.millrace.cluster.peer;

import io.millrace.catalog.FieldReader;
import io.millrace.catalog.FieldWriter;
import io.millrace.cluster.tls.TlsContexts;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.ClientAuth;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The end of a handshake that was called. It says nothing of itself to those that it refuses. */
final class Accepting extends Handshake {
  private final Hello self;
  private final Consumer<Hello> gate;

  /** The gate throws a {@link PeerException} to refuse. */
  Accepting(PeerSecurity security, Hello self, Consumer<Hello> gate, Ending ending) {
    super(security, ending);
    this.self = self;
    this.gate = gate;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    super.handlerAdded(context);
    TlsContexts tls = security.tls();
    var _ = send(context, new FieldWriter().flag(tls != null).bytes(challenge));
    if (tls != null) {
      context.pipeline().addFirst(tls.server(ClientAuth.REQUIRE, UnaryOperator.identity()));
    }
  }

  @Override
  void receive(ChannelHandlerContext context, FieldReader message) {
    Hello peer = Hello.of(message.bytes());
    try {
      check(peer, true, message.bytes());
      gate.accept(peer);
    } catch (PeerException refusal) {
      var _ =
          send(context, refusal.write(new FieldWriter().flag(false)))
              .addListener(_ -> fail(context, refusal));
      return;
    }
    byte[] proof = security.proof(false, message.bytes());
    var _ = send(context, new FieldWriter().flag(true).bytes(self.toBytes()).bytes(proof));
    succeed(context, peer);
  }
}
