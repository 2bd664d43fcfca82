package io.millrace.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import io.millrace.protocol.CqlException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class FramingTest {
  static final List<Mode> MODES =
      List.of(
          new Mode(3, Compression.NONE),
          new Mode(4, Compression.NONE),
          new Mode(4, Compression.LZ4),
          new Mode(4, Compression.SNAPPY),
          new Mode(5, Compression.NONE),
          new Mode(5, Compression.LZ4));

  private static final int[] SIZES = {0, 10, 600, 70_000, 131_000, 400_000};

  private final Random random = new Random(1);

  record Mode(int version, Compression compression) {
    DriverCodec driver() {
      return new DriverCodec(version, compression);
    }

    FrameDecoder decoder(int maxFrameBytes) {
      FrameDecoder decoder = new FrameDecoder(maxFrameBytes, ArraySource.HEAP);
      decoder.start(version, compression);
      return decoder;
    }
  }

  @ParameterizedTest
  @FieldSource("MODES")
  void requestsSurviveAnyChunking(Mode mode) {
    DriverCodec driver = mode.driver();
    WireWriter socket = new WireWriter();
    List<String> sent = new ArrayList<>();
    for (int stream = 0; stream < 2 * SIZES.length; stream++) {
      String text = text(SIZES[stream / 2], stream % 2 == 0);
      socket.writeRaw(driver.send(driver.envelope(stream, new Query(text))));
      sent.add(stream + ":" + text);
    }
    WireWriter packed = new WireWriter();
    for (int stream = 20; stream < 30; stream++) {
      packed.writeRaw(driver.envelope(stream, new Query("q")));
      sent.add(stream + ":q");
    }
    socket.writeRaw(driver.send(packed.toByteArray()));
    for (int maxChunk : new int[] {12, 5000, 1 << 21}) {
      FrameDecoder decoder = mode.decoder(1 << 20);
      assertThat(feed(decoder, socket.toByteArray(), maxChunk).equals(sent)).isTrue();
      assertThat(decoder.bufferedBytes()).isZero();
      assertThat(decoder.capacityBytes()).isLessThanOrEqualTo(512 << 10);
      decoder.trim();
      assertThat(decoder.capacityBytes()).isZero();
    }
  }

  @ParameterizedTest
  @FieldSource("MODES")
  void inputCanGrowBetweenTheRequestsOfOneRead(Mode mode) {
    DriverCodec driver = mode.driver();
    WireWriter pair = new WireWriter();
    pair.writeRaw(driver.envelope(0, new Query("even")));
    pair.writeRaw(driver.envelope(1, new Query("odd")));
    byte[] bytes = driver.send(pair.toByteArray());
    FrameDecoder decoder = mode.decoder(1000);
    for (int i = 0; i < 100; i++) {
      decoder.append(bytes, 0, bytes.length);
      assertThat(decoder.next()).isTrue();
      assertThat(decoder.body().readLongString()).isEqualTo(i % 2 == 0 ? "even" : "odd");
    }
  }

  @ParameterizedTest
  @FieldSource("MODES")
  void theDriverReadsRepliesOfEverySize(Mode mode) throws Exception {
    WireWriter replies = new WireWriter();
    for (int stream = 0; stream < 4 * SIZES.length; stream++) {
      int start = Envelope.begin(replies, mode.version, stream, Opcode.AUTH_SUCCESS);
      replies.writeLongString(text(SIZES[stream / 4], stream % 2 == 0));
      Envelope.end(replies, start);
    }
    FrameEncoder encoder = new FrameEncoder(new Snappy());
    encoder.start(mode.version, mode.compression);
    WireWriter socket = new WireWriter();
    encoder.encode(replies.array(), 0, replies.length(), socket);
    List<Frame> frames = mode.driver().receive(socket.toByteArray());
    assertThat(frames).hasSize(4 * SIZES.length);
    int at = 0;
    for (Frame frame : frames) {
      var token = ((AuthSuccess) frame.message).token;
      assertThat(frame.streamId).isEqualTo(Envelope.stream(replies.array(), at));
      int length = Envelope.bodyLength(replies.array(), at);
      assertThat(token.mismatch(ByteBuffer.wrap(replies.array(), at + 13, length - 4)))
          .isEqualTo(-1);
      at += Envelope.HEADER_BYTES + length;
    }
    assertThat(socket.length() < replies.length()).isEqualTo(mode.compression != Compression.NONE);
  }

  @ParameterizedTest
  @FieldSource("MODES")
  void anOversizedRequestIsRefusedAndTheNextIsServed(Mode mode) {
    DriverCodec driver = mode.driver();
    for (int size : new int[] {5000, 400_000}) {
      WireWriter socket = new WireWriter();
      socket.writeRaw(driver.send(driver.envelope(1, new Query(text(size, true)))));
      socket.writeRaw(driver.send(driver.envelope(2, new Query("q"))));
      FrameDecoder decoder = mode.decoder(4000);
      assertThat(feed(decoder, socket.toByteArray(), 700))
          .satisfiesExactly(
              refusal -> assertThat(refusal).startsWith("1!Request is too big").contains("4000"),
              served -> assertThat(served).isEqualTo("2:q"));
      assertThat(decoder.mustClose()).isFalse();
    }
  }

  @Test
  void declaredLengthsReserveNoMemory() {
    FrameDecoder decoder = new Mode(4, Compression.LZ4).decoder(16 << 20);
    assertThat(feed(decoder, hex("04010001 07 00000005 00ffffff 00"), 99))
        .singleElement()
        .asString()
        .contains("not valid LZ4");
    assertThat(feed(decoder, hex("04000001 07 00ffffff 00"), 99)).isEmpty();
    assertThat(decoder.capacityBytes()).isLessThan(100);
    assertThat(feed(new FrameDecoder(16 << 20, ArraySource.HEAP), hex("04000007 07 ffffffff"), 99))
        .singleElement()
        .asString()
        .startsWith("7!Request is too big");
  }

  @ParameterizedTest
  @CsvSource({
    "00000004 ffffff07, not valid SNAPPY", // More than so few bytes can stand for.
    "00000005 ffffffff7f, Request is too big",
    "00000006 ffffffffff00, not valid SNAPPY", // A length that never ends.
    "00000003 05 0071, not valid SNAPPY", // Less than it declares.
    "00000003 04 0100, not valid SNAPPY", // A copy from no distance would show older bytes.
    "00000003 04 0109, not valid SNAPPY", // So would one from before the start.
    "00000006 04 fcffffff7f, not valid SNAPPY"
  })
  void badSnappyIsRefusedAndTheNextIsServed(String body, String message) {
    FrameDecoder decoder = new Mode(4, Compression.SNAPPY).decoder(16 << 20);
    assertThat(
            feed(decoder, hex("04010001 07" + body + "04010002 07 00000007 05 10 00000001 71"), 3))
        .satisfiesExactly(
            refusal -> assertThat(refusal).startsWith("1!").contains(message),
            served -> assertThat(served).isEqualTo("2:q"));
    assertThat(decoder.capacityBytes()).isLessThan(100);
  }

  @ParameterizedTest
  @CsvSource({
    "42000009 05 00000000, 85000009 00",
    "41000000 05 00000000, 85000000 00",
    "06100001 05 00000000, 85000001 00",
    "020007 05 00000000, 820007 00",
    "010000 05 00000000, 810000 00"
  })
  void otherVersionsAreRefusedInWordsThatDriversKnow(String request, String replyStart) {
    FrameDecoder decoder = new FrameDecoder(16 << 20, ArraySource.HEAP);
    decoder.append(hex(request), 0, hex(request).length);
    WireWriter out = new WireWriter();
    assertThatThrownBy(decoder::next)
        .isInstanceOfSatisfying(
            CqlException.class, e -> Replies.error(out, decoder.version(), decoder.stream(), e));
    assertThat(decoder.mustClose()).isTrue();
    WireReader reply = new WireReader().wrap(out.toByteArray());
    assertThat(reply.readRaw(hex(replyStart).length)).isEqualTo(hex(replyStart));
    assertThat(reply.readInt()).isEqualTo(reply.remaining());
    assertThat(reply.readInt()).isEqualTo(0x0A);
    assertThat(reply.readString()).startsWith("Invalid or unsupported protocol version");
  }

  @ParameterizedTest
  @CsvSource({
    "04000003 7f 00000000, Unknown opcode, false",
    "04000003 08 00000000, Unknown opcode, false",
    "04010003 07 00000001 00, no compression, false",
    "04040003 07 00000002 0001, Malformed, false",
    "84000003 07 00000000, direction, true",
    "03000003 07 00000000, Invalid message version, true"
  })
  void onlyErrorsThatLoseTheFramingCloseTheConnection(
      String request, String message, boolean closes) {
    FrameDecoder decoder = new Mode(4, Compression.NONE).decoder(1000);
    List<String> seen = feed(decoder, hex(request + "04000004 07 00000005 00000001 71"), 99);
    assertThat(seen.getFirst()).startsWith("3!").contains(message);
    assertThat(decoder.mustClose()).isEqualTo(closes);
    assertThat(seen.contains("4:q")).isEqualTo(!closes);
  }

  @Test
  void anyFlippedBitInASegmentClosesTheConnection() {
    for (Compression compression : List.of(Compression.NONE, Compression.LZ4)) {
      Mode mode = new Mode(5, compression);
      byte[] segment = mode.driver().send(mode.driver().envelope(1, new Query("q")));
      for (int bit = 0; bit < 8 * segment.length; bit++) {
        byte[] damaged = segment.clone();
        damaged[bit / 8] ^= (byte) (1 << (bit % 8));
        FrameDecoder decoder = mode.decoder(1000);
        assertThat(feed(decoder, damaged, 99)).singleElement().asString().contains("CRC mismatch");
        assertThat(decoder.mustClose()).isTrue();
      }
    }
  }

  @Test
  void aSelfContainedSegmentMustHoldWholeRequests() {
    for (Compression compression : List.of(Compression.NONE, Compression.LZ4)) {
      Mode mode = new Mode(5, compression);
      byte[] envelope = mode.driver().envelope(1, new Query(text(900, true)));
      FrameDecoder decoder = mode.decoder(1000);
      assertThat(feed(decoder, mode.driver().send(Arrays.copyOf(envelope, 800)), 99))
          .singleElement()
          .asString()
          .contains("ends inside");
      assertThat(decoder.mustClose()).isTrue();
    }
  }

  /** Gives each query as "stream:text" and each error as "stream!message". */
  private List<String> feed(FrameDecoder decoder, byte[] bytes, int maxChunk) {
    List<String> seen = new ArrayList<>();
    int at = 0;
    while (at < bytes.length) {
      int count = Math.min(bytes.length - at, 1 + random.nextInt(maxChunk));
      int to = decoder.reserve(count);
      System.arraycopy(bytes, at, decoder.array(), to, count);
      at += count;
      drain(decoder, seen);
    }
    return seen;
  }

  private static void drain(FrameDecoder decoder, List<String> seen) {
    try {
      while (decoder.next()) {
        seen.add(decoder.stream() + ":" + decoder.body().readLongString());
      }
    } catch (CqlException e) {
      seen.add(decoder.stream() + "!" + e.getMessage());
      drain(decoder, seen);
    }
  }

  private String text(int length, boolean compressible) {
    return compressible
        ? "a".repeat(length)
        : new String(random.ints(length, ' ', '~').toArray(), 0, length);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
