package io.millrace.node.client;

import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.query.run.Call;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;

/**
 * Decides how far one socket is read. Bytes gather in the decoder until the protocol stage takes
 * them; when that falls behind, the socket is not read, and the kernel holds the client back. A
 * body above {@link Call#FREE_BYTES} is read and unpacked only under a grant from a {@link
 * BodyBudget}.
 */
final class Intake {
  private static final int READ_AHEAD_BYTES = 256 << 10;
  private static final int SMALL_READ_BYTES = 2 << 10;
  private static final int LARGE_READ_BYTES = 64 << 10;

  private final Connection connection;
  private final Channel channel;
  private final FrameDecoder decoder;
  private final Buffers buffers;
  private final int maxFrameBytes;

  private int askedBytes;
  private int grantedBytes;

  /** What the shard's count of input holds for this decoder. */
  private int countedBytes;

  Intake(Connection connection, Channel channel, FrameDecoder decoder, Clients clients) {
    this.connection = connection;
    this.channel = channel;
    this.decoder = decoder;
    this.buffers = clients.buffers();
    this.maxFrameBytes = clients.limits().maxFrameBytes();
    decoder.allow(Call.FREE_BYTES);
    channel.config().setRecvByteBufAllocator(new ReadSizes(this::readLimit));
  }

  void append(ByteBuf bytes) {
    int offset = decoder.reserve(bytes.readableBytes());
    bytes.readBytes(decoder.array(), offset, bytes.readableBytes());
    count();
    if (buffers.isInputFull()
        || decoder.bufferedBytes() > Math.max(READ_AHEAD_BYTES, grantedBytes)) {
      channel.config().setAutoRead(false);
    }
  }

  private int readLimit() {
    if (!buffers.isInputFull()) {
      return ReadSizes.ANY;
    }
    int missing = grantedBytes == 0 ? 0 : decoder.wantedBytes() - decoder.bufferedBytes();
    return Math.clamp(missing, SMALL_READ_BYTES, LARGE_READ_BYTES);
  }

  /**
   * Called when the decoder has no request to give. The connection gets a turn when it may have.
   */
  void readMore() {
    int needed = neededBytes();
    if (askedBytes == 0 && (needed == 0 || needed > grantedBytes)) {
      releaseGrant();
      if (needed > 0) {
        askedBytes = needed;
        buffers.bodiesOf(needed).ask(this, needed);
      }
    }
    boolean read = askedBytes == 0;
    if (channel.config().isAutoRead() != read) {
      channel.config().setAutoRead(read);
    }
  }

  private int neededBytes() {
    if (decoder.wantedBytes() > Call.FREE_BYTES) {
      return decoder.wantedBytes();
    }
    // Only a segment can be this long with no size known, and it may begin a frame of any size.
    boolean unknown = decoder.bufferedBytes() > Call.FREE_BYTES + SMALL_READ_BYTES;
    return unknown && buffers.isInputFull() ? maxFrameBytes : 0;
  }

  void granted(int bytes) {
    askedBytes = 0;
    grantedBytes = bytes;
    decoder.allow(bytes);
    connection.madeProgress();
    connection.enqueue();
  }

  boolean hasGrant() {
    return grantedBytes > 0;
  }

  /** A request has copied a body that needed a grant, and counts for it from now on. */
  void handOver(int bodyBytes) {
    buffers.bodiesOf(bodyBytes).add(bodyBytes);
    releaseGrant();
  }

  private void releaseGrant() {
    int bytes = grantedBytes;
    if (bytes > 0) {
      grantedBytes = 0;
      decoder.allow(Call.FREE_BYTES);
      if (bytes > ClientLimits.LARGE_BODY_BYTES) {
        decoder.trim();
      }
      buffers.bodiesOf(bytes).release(bytes);
    }
  }

  /** Called when the connection's turn is over. */
  void settle() {
    if (buffers.isInputFull()) {
      decoder.trim();
    }
    count();
  }

  void trim() {
    decoder.trim();
    count();
  }

  private void count() {
    setCounted(grantedBytes > ClientLimits.LARGE_BODY_BYTES ? 0 : decoder.capacityBytes());
  }

  private void setCounted(int bytes) {
    buffers.addInput(bytes - countedBytes);
    countedBytes = bytes;
  }

  /** Gives everything back. Requests in progress can keep the connection reachable for long. */
  void close() {
    decoder.discard();
    if (askedBytes > 0) {
      buffers.bodiesOf(askedBytes).cancel(this);
    }
    releaseGrant();
    setCounted(0);
  }
}
