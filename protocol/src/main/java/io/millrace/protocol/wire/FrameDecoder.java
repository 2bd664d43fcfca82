package io.millrace.protocol.wire;

import static io.millrace.protocol.wire.Envelope.HEADER_BYTES;

import io.millrace.protocol.CqlException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one connection's incoming bytes into requests. Only the connection's thread may call.
 *
 * <p>Put bytes in with {@link #reserve} and {@link #array}, then call {@link #next} until it
 * returns false. A request's body is valid until the next call of {@code next}, {@code reserve} or
 * {@code trim}. Memory grows with the bytes that have arrived: a declared length is set aside only
 * once it is allowed and a good part of it has come.
 */
public final class FrameDecoder {

  /**
   * Holds the largest segment, and a socket read behind it, so that steady load allocates nothing.
   */
  private static final int KEPT_CAPACITY = 256 << 10;

  private static final int NOT_IN_PLACE = -1;

  private final int maxFrameBytes;
  private final boolean replies;
  private final WireReader reader = new WireReader();
  private final ByteQueue input;

  /** Content that cannot be read where it arrived: decompressed, or joined from segments. */
  private final ByteQueue unpacked;

  private int agreedVersion;
  private Compression compression = Compression.NONE;
  private @Nullable Segment segment;
  private boolean mustClose;

  /** Whether the last segment was self-contained. */
  private boolean expectWhole;

  /** What is left of a self-contained payload that is being read straight from the input. */
  private int inPlaceBytes = NOT_IN_PLACE;

  /** What is left of a refused envelope, to be dropped as it arrives. */
  private long refusedBytes;

  private int allowedBytes = Integer.MAX_VALUE;
  private int wantedBytes;
  private int wantedSegmentBytes;

  private int version = Envelope.MAX_VERSION;
  private int flags;
  private int stream;
  private Opcode opcode = Opcode.OPTIONS;

  /** Makes a decoder that refuses bodies longer than {@code maxFrameBytes}, compressed or not. */
  public FrameDecoder(int maxFrameBytes, ArraySource arrays) {
    this(maxFrameBytes, false, KEPT_CAPACITY, arrays);
  }

  private FrameDecoder(int maxFrameBytes, boolean replies, int keptCapacity, ArraySource arrays) {
    this.maxFrameBytes = maxFrameBytes;
    this.replies = replies;
    input = new ByteQueue(keptCapacity, arrays);
    unpacked = new ByteQueue(keptCapacity, arrays);
  }

  /** Makes a client's decoder, which keeps its buffers, and gives each reply's body whole. */
  public static FrameDecoder ofReplies(int maxFrameBytes) {
    return new FrameDecoder(maxFrameBytes, true, maxFrameBytes, ArraySource.HEAP);
  }

  /** Adds {@code count} bytes to the input; the caller copies them to the returned offset. */
  public int reserve(int count) {
    return input.reserve(count);
  }

  /** Keeps a {@link #reserve} of so many bytes from taking more. Done often, it is quadratic. */
  public void fit(int count) {
    input.fit(count);
  }

  /** The input array. Ask for it after {@link #reserve}, which can replace it. */
  public byte[] array() {
    return input.array();
  }

  public void append(byte[] bytes, int offset, int length) {
    input.append(bytes, offset, length);
  }

  /** The bytes that have arrived and are not yet part of a request that was handed out. */
  public int bufferedBytes() {
    return input.size() + unpacked.size();
  }

  /** The heap that this decoder holds. */
  public int capacityBytes() {
    return input.array().length + unpacked.array().length;
  }

  /** Lets go of spare memory, as befits a connection that has gone idle. */
  public void trim() {
    input.trim();
    unpacked.trim();
    reader.wrap(input.array(), 0, 0);
  }

  /** Drops all input, for good. */
  public void discard() {
    mustClose = true;
    input.consume(input.size());
    unpacked.consume(unpacked.size());
    trim();
  }

  /** Makes {@link #next} stop at a longer body, before it is joined or decompressed. */
  public void allow(int bodyBytes) {
    if (bodyBytes < allowedBytes) {
      expectNothing();
    }
    allowedBytes = bodyBytes;
  }

  private void expectNothing() {
    input.expect(0);
    unpacked.expect(0);
  }

  /** The full length of the body at which {@link #next} stopped, or 0 if that is not known yet. */
  public int wantedBytes() {
    return wantedBytes;
  }

  /** The same for a segment of whole requests: its length as sent or unpacked, if that is more. */
  public int wantedSegmentBytes() {
    return wantedSegmentBytes;
  }

  /** Applies what STARTUP agreed to every later byte. Call it before the next {@link #next}. */
  public void start(int startupVersion, Compression startupCompression) {
    agreedVersion = startupVersion;
    compression = startupCompression;
    segment = startupVersion >= 5 ? new Segment(startupCompression) : null;
  }

  /**
   * Moves to the next whole request, or returns false if more bytes are needed.
   *
   * @throws CqlException for the client, to be sent with {@link #version} on {@link #stream}. Then
   *     close the connection if {@link #mustClose}; otherwise go on calling.
   */
  public boolean next() {
    wantedBytes = 0;
    wantedSegmentBytes = 0;
    expectNothing();
    if (!mustClose
        && (segment == null ? nextEnvelope(input, input.size()) : nextInSegments(segment))) {
      return true;
    }
    if (mustClose) {
      discard();
    }
    input.shrink();
    unpacked.shrink();
    reader.wrap(input.array(), 0, 0);
    return false;
  }

  /** Whether an error has left the input unreadable. */
  public boolean mustClose() {
    return mustClose;
  }

  public int version() {
    return version;
  }

  public int flags() {
    return flags;
  }

  public boolean isTracing() {
    return (flags & Envelope.FLAG_TRACING) != 0;
  }

  public int stream() {
    return stream;
  }

  public Opcode opcode() {
    return opcode;
  }

  /** A reader at the start of the request's message: decompressed, and past any custom payload. */
  public WireReader body() {
    return reader;
  }

  private boolean nextInSegments(Segment format) {
    do {
      if (inPlaceBytes > 0) {
        return nextInPlace();
      }
      if (inPlaceBytes == 0) {
        input.consume(Segment.TRAILER_BYTES);
        inPlaceBytes = NOT_IN_PLACE;
      }
      if (nextEnvelope(unpacked, unpacked.size())) {
        return true;
      }
      if (wantedBytes > allowedBytes) {
        return false;
      }
      if (expectWhole && isMidMessage()) {
        throw cutShort();
      }
    } while (nextSegment(format));
    return false;
  }

  private boolean nextInPlace() {
    int at = input.start();
    long size = inPlaceBytes < HEADER_BYTES ? HEADER_BYTES : envelopeSize(input.array(), at);
    if (size > inPlaceBytes) {
      throw cutShort();
    }
    if (size - HEADER_BYTES > allowedBytes && size - HEADER_BYTES <= maxFrameBytes) {
      wantedBytes = (int) size - HEADER_BYTES;
      return false;
    }
    inPlaceBytes -= (int) size;
    return nextEnvelope(input, (int) size);
  }

  private boolean nextSegment(Segment format) {
    int headerBytes = format.headerBytes();
    if (input.size() < headerBytes) {
      return false;
    }
    stream = 0;
    byte[] bytes = input.array();
    if (!format.readHeader(bytes, input.start())) {
      throw fatal("CRC mismatch in the header of a segment");
    }
    int at = input.start() + headerBytes;
    int length = format.payloadLength();
    if (input.size() < headerBytes + length + Segment.TRAILER_BYTES) {
      wantedSegmentBytes = format.isSelfContained() ? Math.max(length, format.fullLength()) : 0;
      return false;
    }
    if (!format.isIntact(bytes, at)) {
      throw fatal("CRC mismatch in the payload of a segment");
    }
    if (format.isSelfContained() && isMidMessage()) {
      throw fatal("A self-contained segment arrived in the middle of a message");
    }
    expectWhole = format.isSelfContained();
    input.consume(headerBytes);
    if (format.fullLength() > 0) {
      if (!Lz4.decompress(bytes, at, length, format.fullLength(), unpacked)) {
        throw fatal("A segment is not valid LZ4 of its declared length");
      }
    } else if (format.isSelfContained()) {
      inPlaceBytes = length;
      return true;
    } else {
      unpacked.append(bytes, at, length);
    }
    input.consume(length + Segment.TRAILER_BYTES);
    return true;
  }

  /** Takes an envelope from the first {@code available} bytes of the source, if it is all there. */
  private boolean nextEnvelope(ByteQueue source, int available) {
    if (refusedBytes > 0) {
      int dropped = dropRefused(source, available);
      return refusedBytes == 0 && nextEnvelope(source, available - dropped);
    }
    if (available < HEADER_BYTES - 1) {
      return false;
    }
    byte[] bytes = source.array();
    int at = source.start();
    readVersionAndStream(bytes, at);
    if (available < HEADER_BYTES) {
      return false;
    }
    flags = Envelope.flags(bytes, at);
    boolean compressed = (flags & Envelope.FLAG_COMPRESSED) != 0 && version < 5;
    long size = envelopeSize(bytes, at);
    long declared = size - HEADER_BYTES;
    if (compressed && declared <= maxFrameBytes) {
      int arrived = (int) Math.min(size, available) - HEADER_BYTES;
      declared = Math.max(declared, compression.fullLength(bytes, at + HEADER_BYTES, arrived));
    }
    if (declared > maxFrameBytes) {
      refusedBytes = size;
      dropRefused(source, available);
      throw CqlException.invalid(
          "Request is too big: length "
              + declared
              + " exceeds maximum allowed length "
              + maxFrameBytes
              + ".");
    }
    if (size > available || declared > allowedBytes) {
      wantedBytes = (int) declared;
      source.expect(declared > allowedBytes ? 0 : (int) size);
      return false;
    }
    source.consume((int) size);
    reader.wrap(bytes, at + HEADER_BYTES, at + (int) size);
    open(Envelope.opcode(bytes, at), compressed);
    return true;
  }

  private void readVersionAndStream(byte[] bytes, int at) {
    int offered = Envelope.version(bytes, at);
    stream = Envelope.stream(bytes, at);
    if (offered != agreedVersion || offered == 0) {
      negotiate(offered, bytes[at + Envelope.STREAM_AT]);
    }
    version = offered;
    if (Envelope.isReply(bytes, at) != replies) {
      throw fatal("Wrong protocol direction: a client must send requests, not replies");
    }
  }

  private void negotiate(int offered, int oneByteStream) {
    if (agreedVersion != 0) {
      throw fatal(
          "Invalid message version "
              + offered
              + "; keep to this connection's, which is "
              + agreedVersion);
    }
    if (offered < Envelope.MIN_VERSION || offered > Envelope.MAX_VERSION) {
      // Drivers step down on these first words. An old client is refused in its own version, the
      // only one that it can read; any other in our newest, which some drivers then take up.
      boolean old = offered == 1 || offered == 2;
      version = old ? offered : Envelope.MAX_VERSION;
      stream = old ? oneByteStream : stream;
      throw fatal(
          "Invalid or unsupported protocol version ("
              + offered
              + "); supported versions are (3/v3, 4/v4, 5/v5)");
    }
  }

  private void open(int code, boolean compressed) {
    Opcode known = replies ? Opcode.reply(code) : Opcode.request(code);
    if (known == null) {
      throw CqlException.protocol("Unknown opcode " + code + " for a request");
    }
    opcode = known;
    if (compressed) {
      decompressBody();
    }
    if ((flags & Envelope.FLAG_CUSTOM_PAYLOAD) != 0 && !replies) {
      reader.skipBytesMap();
    }
  }

  private void decompressBody() {
    if (compression == Compression.NONE) {
      throw CqlException.protocol(
          "The message is compressed, but STARTUP asked for no compression");
    }
    boolean valid = compression.decompress(reader, unpacked);
    reader.wrap(unpacked.array(), unpacked.start(), unpacked.start() + unpacked.size());
    unpacked.consume(unpacked.size());
    if (!valid) {
      throw CqlException.protocol(
          "The message is not valid " + compression + " of its declared length");
    }
  }

  private int dropRefused(ByteQueue source, int available) {
    int dropped = (int) Math.min(refusedBytes, available);
    source.consume(dropped);
    refusedBytes -= dropped;
    return dropped;
  }

  private static long envelopeSize(byte[] bytes, int at) {
    return HEADER_BYTES + Integer.toUnsignedLong(Envelope.bodyLength(bytes, at));
  }

  private boolean isMidMessage() {
    return unpacked.size() > 0 || refusedBytes > 0;
  }

  private CqlException cutShort() {
    stream = 0;
    return fatal("A self-contained segment ends inside a message");
  }

  private CqlException fatal(String message) {
    mustClose = true;
    return CqlException.protocol(message);
  }
}
