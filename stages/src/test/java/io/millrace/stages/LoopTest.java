package io.millrace.stages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class LoopTest {
  @ParameterizedTest
  @EnumSource
  void everyTaskWakesTheLoopHoweverCloseToSleepItIs(Transport transport) {
    try (RunningLoop running = new RunningLoop(transport).start()) {
      for (int i = 0; i < 1_000; i++) {
        assertThat(running.call(() -> Thread.currentThread().getName())).isEqualTo("test-loop");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTimerWakesTheLoopAndIsNeverEarly(Transport transport) throws Exception {
    try (RunningLoop running = new RunningLoop(transport).start()) {
      for (long delayNs : new long[] {0, 1, 50_000, 20_000_000}) {
        CompletableFuture<Long> firedNs = new CompletableFuture<>();
        long startNs = System.nanoTime();
        running.scheduler.execute(
            () -> running.scheduler.schedule(delayNs, () -> firedNs.complete(System.nanoTime())));
        assertThat(firedNs.get() - startNs).isGreaterThanOrEqualTo(delayNs);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anIdleLoopStopsTurning(Transport transport) throws InterruptedException {
    try (RunningLoop running = new RunningLoop(transport)) {
      AtomicInteger turns = new AtomicInteger();
      running.scheduler.addFlusher(
          () -> {
            turns.incrementAndGet();
            return 0;
          });
      running.scheduler.schedule(TimeUnit.HOURS.toNanos(1), () -> {});
      int before = running.start().call(turns::get);
      Thread.sleep(100);
      assertThat(turns.get() - before).isLessThan(20);
    }
  }

  @ParameterizedTest
  @EnumSource
  void socketsAreServedAndThenClosedWithTheLoop(Transport transport) throws Exception {
    try (Socket client = new Socket()) {
      try (RunningLoop running = new RunningLoop(transport).start();
          RunningLoop accepting = new RunningLoop(transport.listener()).start()) {
        EventLoop acceptor = accepting.loop.eventLoop();
        EventLoop server = running.loop.eventLoop();
        Channel listener = transport.newServerChannel();
        listener
            .pipeline()
            .addLast(
                new ChannelInboundHandlerAdapter() {
                  @Override
                  public void channelRead(ChannelHandlerContext context, Object accepted)
                      throws IOException {
                    Channel channel = transport.adopt((Channel) accepted);
                    channel.pipeline().addLast(new Echo());
                    var _ = server.register(channel);
                  }
                });
        var _ = acceptor.register(listener).sync();
        var _ = listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).sync();
        client.setSoTimeout(30_000);
        client.connect(listener.localAddress());
        client.getOutputStream().write("hello".getBytes(UTF_8));
        assertThat(client.getInputStream().readNBytes(5)).asString(UTF_8).isEqualTo("hello");
      }
      assertThat(client.getInputStream().read()).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void closingRacesSafelyWithFallingAsleep(Transport transport) {
    for (int i = 0; i < 30; i++) {
      Thread thread;
      try (RunningLoop running = new RunningLoop(transport).start()) {
        thread = running.call(Thread::currentThread);
      }
      assertThat(thread.isAlive()).isFalse();
    }
  }

  @Test
  void aLoopThatOwnsACoreRunsOnlyThere() {
    int[] cores = Affinity.allowedCores();
    assumeTrue(cores.length > 0);
    int core = cores[cores.length - 1];
    try (RunningLoop running = new RunningLoop(Transport.best(), OptionalInt.of(core)).start()) {
      assertThat(running.call(Affinity::allowedCores)).containsExactly(core);
    }
    assertThat(Affinity.allowedCores()).isEqualTo(cores);
  }

  @Test
  void anEscapedExceptionEndsTheLoopAndIsReported() throws Exception {
    RunningLoop running = new RunningLoop(Transport.NIO).start();
    RuntimeException fault = new IllegalStateException("broken stage");
    running.scheduler.execute(
        () -> {
          throw fault;
        });
    assertThat(running.crash.get()).isSameAs(fault);
    running.loop.close();
  }

  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      var _ = context.writeAndFlush(bytes);
    }
  }
}
