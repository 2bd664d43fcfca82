package io.millrace.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.request.Query;
import com.sun.management.ThreadMXBean;
import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.types.Literals;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.types.NativeType;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HotPathTest {
  private static final int REQUESTS = 20_000;
  private static final byte[] CONSTANT = "-1234567".getBytes(UTF_8);

  private final FrameDecoder decoder = new FrameDecoder(16 << 20, ArraySource.HEAP);
  private final FrameEncoder encoder = new FrameEncoder(new Snappy());
  private final StatementRequest request = new StatementRequest();
  private final ResultMetadata columns =
      new ResultMetadata(List.of(new ColumnSpec("k", "t", "v", NativeType.TEXT)));
  private final WireWriter key = new WireWriter();
  private final WireWriter reply = new WireWriter();
  private final WireWriter socket = new WireWriter();

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void aRequestAndItsReplyAllocateNothing(int version) {
    DriverCodec driver = new DriverCodec(version, Compression.NONE);
    byte[] bytes = driver.send(driver.envelope(1, new Query("some téxt")));
    decoder.start(version, Compression.NONE);
    encoder.start(version, Compression.NONE);
    serve(bytes);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < REQUESTS; i++) {
      serve(bytes);
    }
    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / REQUESTS)
        .as("bytes for each request")
        .isZero();
    assertThat(socket.length()).isGreaterThan(Envelope.HEADER_BYTES);
  }

  private void serve(byte[] bytes) {
    key.clear();
    reply.clear();
    socket.clear();
    decoder.append(bytes, 0, bytes.length);
    while (decoder.next()) {
      request.decodeQuery(decoder.body(), decoder.version());
      NativeType.TEXT.validate(
          request.body(), request.statementOffset(), request.statementLength());
      ComparableForm.append(
          NativeType.TEXT,
          true,
          request.body(),
          request.statementOffset(),
          request.statementLength(),
          key);
      Literals.append(NativeType.BIGINT, CONSTANT, 0, CONSTANT.length, key);
      key.writeLong(Murmur3.token(key.array(), 0, key.length()));

      int start = Envelope.begin(reply, decoder.version(), decoder.stream(), Opcode.RESULT);
      int rowCountAt =
          Results.beginRows(reply, decoder.version(), columns, request.metadataForm(columns));
      int value = reply.beginBytes();
      ComparableForm.decode(NativeType.TEXT, true, key.array(), 0, reply);
      reply.endBytes(value);
      Results.endRows(reply, rowCountAt, 1);
      Envelope.end(reply, start);
    }
    encoder.encode(reply.array(), 0, reply.length(), socket);
  }
}
