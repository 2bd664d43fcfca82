package io.millrace.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.NativeType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RequestsTest {
  private final StatementRequest request = new StatementRequest();
  private final QueryOptions options = request.options();

  @Test
  void aQueryCarriesEveryParameterAndTheNextInheritsNone() {
    request.decodeQuery(
        body(5, query(Arrays.asList(bytes("v"), null, ProtocolConstants.UNSET_VALUE), Map.of())),
        5);
    assertThat(text(request.body(), request.statementOffset(), request.statementLength()))
        .isEqualTo("é");
    assertThat(options.consistency()).isEqualTo(Consistency.QUORUM);
    assertThat(options.serialConsistency()).isEqualTo(Consistency.LOCAL_SERIAL);
    assertThat(value(options, 0)).isEqualTo("v");
    assertThat(options.valueLength(1)).isEqualTo(QueryOptions.NULL);
    assertThat(options.valueLength(2)).isEqualTo(QueryOptions.UNSET);
    assertThat(options.skipMetadata()).isTrue();
    assertThat(options.pageSize()).isEqualTo(50);
    assertThat(text(options.body(), options.pagingStateOffset(), options.pagingStateLength()))
        .isEqualTo("page");
    assertThat(options.timestampMicros()).isEqualTo(123);
    assertThat(options.keyspace()).isEqualTo("ks");
    assertThat(options.nowInSeconds()).isEqualTo(456);

    request.decodeQuery(body(4, new Query("q")), 4);
    assertThat(List.of(options.valueCount(), options.pageSize())).containsOnly(0);
    assertThat(
            List.of(
                options.skipMetadata(),
                options.hasPagingState(),
                options.hasTimestamp(),
                options.hasNowInSeconds()))
        .containsOnly(false);
    assertThat(options.keyspace()).isNull();
    assertThat(options.serialConsistency()).isEqualTo(Consistency.SERIAL);
  }

  @Test
  void namedValuesFollowTheirMarkers() {
    request.decodeQuery(body(5, query(List.of(), Map.of("a", bytes("1"), "b", bytes("2")))), 5);
    assertThatThrownBy(() -> options.orderValuesBy(List.of("c"))).hasMessageContaining("named c");
    options.orderValuesBy(List.of("b", "a", "b"));
    assertThat(value(options, 0) + value(options, 1) + value(options, 2)).isEqualTo("212");
  }

  @Test
  void everyTruncationIsAProtocolError() {
    WireReader whole = body(5, query(List.of(bytes("v")), Map.of()));
    for (int length = 0; length < whole.remaining(); length++) {
      WireReader cut =
          new WireReader().wrap(whole.array(), whole.position(), whole.position() + length);
      assertThatThrownBy(() -> request.decodeQuery(cut, 5))
          .isInstanceOf(CqlException.class)
          .hasMessageContaining("Malformed");
    }
  }

  @Test
  void staleResultMetadataIsNoticed() {
    ResultMetadata columns =
        new ResultMetadata(List.of(new ColumnSpec("k", "t", "a", NativeType.INT)));
    ResultMetadata altered =
        new ResultMetadata(List.of(new ColumnSpec("k", "t", "a", NativeType.TEXT)));
    request.decodeExecute(
        body(
            5,
            new Execute(new byte[] {'i', 'd'}, columns.id(), query(List.of(), Map.of()).options)),
        5);
    assertThat(text(request.body(), request.statementOffset(), request.statementLength()))
        .isEqualTo("id");
    assertThat(request.metadataForm(columns)).isEqualTo(ResultMetadata.Form.SKIPPED);
    assertThat(request.metadataForm(altered)).isEqualTo(ResultMetadata.Form.CHANGED);
    request.decodeExecute(body(4, new Execute(new byte[] {'i'}, new Query("").options)), 4);
    assertThat(request.metadataForm(altered)).isEqualTo(ResultMetadata.Form.FULL);
  }

  @Test
  void prepareCanNameAKeyspace() {
    request.decodePrepare(body(5, new Prepare("q", "ks")), 5);
    assertThat(options.keyspace()).isEqualTo("ks");
  }

  @Test
  void aBatchKeepsEachStatementsValues() {
    BatchRequest batch = new BatchRequest();
    List<List<ByteBuffer>> values =
        List.of(Collections.nCopies(40, bytes("a")), List.of(bytes("b")));
    batch.decode(
        body(
            4,
            new Batch(
                (byte) 1,
                List.of("text", new byte[] {'i', 'd'}),
                values,
                1,
                8,
                77,
                null,
                Integer.MIN_VALUE)),
        4);
    assertThat(batch.kind()).isEqualTo(BatchRequest.Kind.UNLOGGED);
    assertThat(List.of(batch.size(), batch.valueCount(0), batch.valueCount(1)))
        .containsExactly(2, 40, 1);
    assertThat(List.of(batch.isPrepared(0), batch.isPrepared(1))).containsExactly(false, true);
    assertThat(text(batch.body(), batch.statementOffset(1), batch.statementLength(1)))
        .isEqualTo("id");
    assertThat(value(batch.options(), batch.firstValue(1))).isEqualTo("b");
    assertThat(batch.options().timestampMicros()).isEqualTo(77);
  }

  @Test
  void startupAndRegisterAreChecked() {
    assertThat(
            Startup.decode(startup(Map.of("CQL_VERSION", "3.0.0", "compression", "LZ4")), 5)
                .compression())
        .isEqualTo(Compression.LZ4);
    assertThatThrownBy(() -> Startup.decode(startup(Map.of()), 5))
        .hasMessageContaining("CQL_VERSION");
    assertThatThrownBy(
            () -> Startup.decode(startup(Map.of("CQL_VERSION", "3.0.0", "COMPRESSION", "zip")), 5))
        .hasMessageContaining("lz4");
    Map<String, String> snappy = Map.of("CQL_VERSION", "3.0.0", "COMPRESSION", "snappy");
    assertThat(Startup.decode(startup(snappy), 4).compression()).isEqualTo(Compression.SNAPPY);
    assertThatThrownBy(() -> Startup.decode(startup(snappy), 5)).hasMessageContaining("no Snappy");
    assertThat(EventType.decodeRegister(body(4, new Register(List.of("SCHEMA_CHANGE")))))
        .containsExactly(EventType.SCHEMA_CHANGE);
    assertThatThrownBy(() -> EventType.decodeRegister(body(4, new Register(List.of("x")))))
        .isInstanceOf(CqlException.class);
  }

  private static WireReader startup(Map<String, String> map) {
    WireWriter out = new WireWriter();
    out.writeStringMap(map);
    return new WireReader().wrap(out.toByteArray());
  }

  private static Query query(List<ByteBuffer> positional, Map<String, ByteBuffer> named) {
    return new Query(
        "é",
        new com.datastax.oss.protocol.internal.request.query.QueryOptions(
            4, positional, named, true, 50, bytes("page"), 9, 123, "ks", 456));
  }

  /** Passes a traced request with a custom payload through the decoder. */
  private static WireReader body(int version, Message message) {
    byte[] envelope =
        new DriverCodec(version, Compression.NONE)
            .envelope(Frame.forRequest(version, 1, true, Map.of("key", bytes("payload")), message));
    FrameDecoder decoder = new FrameDecoder(16 << 20, ArraySource.HEAP);
    decoder.append(envelope, 0, envelope.length);
    assertThat(decoder.next()).isTrue();
    assertThat(decoder.isTracing()).isTrue();
    assertThat(decoder.opcode().code()).isEqualTo(message.opcode);
    return decoder.body();
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  private static String value(QueryOptions options, int index) {
    return text(options.body(), options.valueOffset(index), options.valueLength(index));
  }

  private static String text(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, length, UTF_8);
  }
}
