package io.millrace.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** In each input, the first byte chooses how the rest is read. */
class WireFuzzTest {
  private static final int MAX_FRAME_BYTES = 2_000;
  private static final int MODES = 12;

  private final StatementRequest statement = new StatementRequest();
  private final BatchRequest batch = new BatchRequest();

  /** Any bytes give requests or errors, the same however they arrive, in bounded memory. */
  @MethodSource("connections")
  @FuzzTest(maxDuration = "1m")
  void frames(byte[] input) {
    if (input.length > 0) {
      int mode = (input[0] & 0xFF) % MODES;
      byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
      if (mode >= 9) {
        // Checksums would keep the fuzzer out of segments, so these modes supply good ones.
        bytes = new DriverCodec(5, compression(mode)).send(bytes);
      }
      assertThat(outcomes(mode, bytes, 7)).isEqualTo(outcomes(mode, bytes, bytes.length));
    }
  }

  /** Any body gives an error, or ranges that lie inside it. */
  @MethodSource("bodies")
  @FuzzTest(maxDuration = "1m")
  void requests(byte[] input) {
    if (input.length == 0) {
      return;
    }
    int version = Envelope.MIN_VERSION + (input[0] & 0xFF) % 3;
    WireReader in = new WireReader().wrap(input, 1, input.length);
    try {
      switch ((input[0] & 0xFF) / 3 % 6) {
        case 0 -> checkStatement(() -> statement.decodeQuery(in, version));
        case 1 -> checkStatement(() -> statement.decodePrepare(in, version));
        case 2 -> checkStatement(() -> statement.decodeExecute(in, version));
        case 3 -> assertThat(Startup.decode(in, version).options()).containsKey("CQL_VERSION");
        case 4 -> assertThat(EventType.decodeRegister(in)).doesNotContainNull();
        default -> checkBatch(in, version);
      }
    } catch (CqlException e) {
      assertThat(e.code()).isIn(ErrorCode.PROTOCOL_ERROR, ErrorCode.INVALID);
    }
  }

  static Stream<byte[]> connections() {
    return IntStream.range(0, MODES)
        .mapToObj(
            mode -> {
              DriverCodec driver = new DriverCodec(version(mode), compression(mode));
              byte[] envelope = driver.envelope(1, new Query("SELECT ".repeat(20)));
              return withFirst(mode, mode >= 9 ? envelope : driver.send(envelope), 0);
            });
  }

  static Stream<byte[]> bodies() {
    DriverCodec driver = new DriverCodec(4, Compression.NONE);
    List<Message> messages =
        List.of(
            new Query("q"),
            new Prepare("q"),
            new Execute(
                new byte[] {1},
                com.datastax.oss.protocol.internal.request.query.QueryOptions.DEFAULT),
            new com.datastax.oss.protocol.internal.request.Startup(),
            new Register(List.of("SCHEMA_CHANGE")));
    return IntStream.range(0, messages.size())
        .mapToObj(
            i -> withFirst(3 * i + 1, driver.envelope(1, messages.get(i)), Envelope.HEADER_BYTES));
  }

  private static byte[] withFirst(int first, byte[] rest, int from) {
    WireWriter out = new WireWriter();
    out.writeByte(first);
    out.writeRaw(rest, from, rest.length - from);
    return out.toByteArray();
  }

  private static int version(int mode) {
    return Math.min(Envelope.MIN_VERSION + mode / 3, Envelope.MAX_VERSION);
  }

  private static Compression compression(int mode) {
    if (mode == 1) {
      return Compression.SNAPPY;
    }
    return mode % 3 == 1 ? Compression.LZ4 : Compression.NONE;
  }

  private static List<String> outcomes(int mode, byte[] bytes, int chunk) {
    FrameDecoder decoder = new FrameDecoder(MAX_FRAME_BYTES, ArraySource.HEAP);
    if (mode % 3 != 2 || mode >= 9) {
      decoder.start(version(mode), compression(mode));
    }
    List<String> outcomes = new ArrayList<>();
    for (int at = 0; at < bytes.length && !decoder.mustClose(); at += chunk) {
      decoder.append(bytes, at, Math.min(chunk, bytes.length - at));
      for (String outcome; !decoder.mustClose() && (outcome = next(decoder)) != null; ) {
        outcomes.add(outcome);
      }
    }
    assertThat(decoder.capacityBytes()).isLessThan((1 << 20) + 4 * bytes.length);
    return outcomes;
  }

  private static String next(FrameDecoder decoder) {
    try {
      if (!decoder.next()) {
        return null;
      }
      byte[] body = decoder.body().readRaw(decoder.body().remaining());
      assertThat(body.length).isLessThanOrEqualTo(MAX_FRAME_BYTES);
      return decoder.stream() + " " + decoder.opcode() + " " + HexFormat.of().formatHex(body);
    } catch (CqlException e) {
      return decoder.stream() + " " + e.getMessage();
    }
  }

  private void checkStatement(Runnable decode) {
    decode.run();
    checkRange(statement.body(), statement.statementOffset(), statement.statementLength());
    checkOptions(statement.options());
  }

  private void checkBatch(WireReader in, int version) {
    batch.decode(in, version);
    for (int i = 0; i < batch.size(); i++) {
      checkRange(batch.body(), batch.statementOffset(i), batch.statementLength(i));
      Objects.checkFromIndexSize(
          batch.firstValue(i), batch.valueCount(i), batch.options().valueCount());
    }
    checkOptions(batch.options());
  }

  private static void checkOptions(QueryOptions options) {
    if (!options.valueNames().isEmpty()) {
      options.orderValuesBy(options.valueNames().reversed());
    }
    for (int i = 0; i < options.valueCount(); i++) {
      int length = options.valueLength(i);
      if (length != QueryOptions.NULL && length != QueryOptions.UNSET) {
        checkRange(options.body(), options.valueOffset(i), length);
      }
    }
    if (options.hasPagingState()) {
      checkRange(options.body(), options.pagingStateOffset(), options.pagingStateLength());
    }
    assertThat(options.pageSize()).isNotNegative();
  }

  private static void checkRange(byte[] input, int offset, int length) {
    Objects.checkFromIndexSize(offset - 1, length, input.length - 1);
  }
}
