package io.millrace.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArrayReuseTest {
  private static final int HEADER_BYTES = 9;

  /** Spoils each array that it gets back, as the array's next user would. */
  private static final class Spoiling implements ArraySource {
    final List<Integer> taken = new ArrayList<>();

    @Override
    public byte[] take(int length) {
      taken.add(length);
      byte[] array = new byte[length];
      give(array);
      return array;
    }

    @Override
    public void give(byte[] array) {
      Arrays.fill(array, (byte) 0x5a);
    }
  }

  private final Spoiling arrays = new Spoiling();
  private final FrameDecoder decoder = new FrameDecoder(4 << 20, arrays);
  private final Random random = new Random(1);

  @Test
  void bodiesOfAnySizeArriveWholeHoweverTheyAreCut() {
    List<byte[]> sent = new ArrayList<>();
    WireWriter stream = new WireWriter();
    for (int i = 0; i < 200; i++) {
      byte[] body = new byte[random.nextInt(1 << random.nextInt(1, 21))];
      random.nextBytes(body);
      sent.add(body);
      stream.writeRaw(request(body));
    }
    List<byte[]> received = new ArrayList<>();
    for (int at = 0; at < stream.length(); ) {
      int count = Math.min(stream.length() - at, 1 + random.nextInt(1 << random.nextInt(18)));
      feed(stream.array(), at, count);
      at += count;
      while (decoder.next()) {
        WireReader body = decoder.body();
        int start = body.position();
        received.add(Arrays.copyOfRange(body.array(), start, start + body.remaining()));
      }
      if (random.nextBoolean()) {
        decoder.trim();
      }
    }
    assertThat(received).containsExactlyElementsOf(sent);
  }

  @Test
  void aDeclaredLengthAloneSetsNothingAside() {
    byte[] request = request(new byte[4 << 20]);
    for (int at = 0; at < 10_000; at += 100) {
      feed(request, at, 100);
      assertThat(decoder.next()).isFalse();
    }
    assertThat(arrays.taken).allMatch(length -> length < 40_000);
  }

  @Test
  void aLargeArrayGoesWhenItsBodyIsNoLongerAllowed() {
    byte[] request = request(new byte[1 << 20]);
    feed(request, 0, request.length);
    feed(request, 0, 100);
    assertThat(decoder.next()).isTrue();
    assertThat(decoder.next()).isFalse();
    decoder.allow(1024);
    decoder.trim();
    assertThat(decoder.array().length).isLessThan(1024);
  }

  @Test
  void aWriterGoesBackToTheSmallArrayThatItOutgrew() {
    WireWriter writer = new WireWriter(64, null, arrays);
    writer.extend(9_000);
    byte[] small = writer.array();
    writer.extend(9_000);
    writer.reset(16 << 10);
    assertThat(writer.array()).isSameAs(small);
  }

  private void feed(byte[] bytes, int offset, int count) {
    int at = decoder.reserve(count);
    System.arraycopy(bytes, offset, decoder.array(), at, count);
  }

  private static byte[] request(byte[] body) {
    return ByteBuffer.allocate(HEADER_BYTES + body.length)
        .put(new byte[] {4, 0, 0, 1, 7})
        .putInt(body.length)
        .put(body)
        .array();
  }
}
