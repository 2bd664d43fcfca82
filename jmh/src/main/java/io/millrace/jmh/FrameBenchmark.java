package io.millrace.jmh;

import io.millrace.protocol.wire.ArraySource;
import io.millrace.protocol.wire.Compression;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.FrameEncoder;
import io.millrace.protocol.wire.Snappy;
import io.millrace.protocol.wire.StatementRequest;
import io.millrace.protocol.wire.WireWriter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Cutting a socket's bytes into prepared writes of 100 bytes, and decoding each. */
public class FrameBenchmark extends NanosecondBenchmark {
  private static final int REQUESTS = 128;

  /** Version 5 adds segments, with checksums. */
  @Param({"4", "5"})
  public int version;

  private final WireWriter bytes = new WireWriter();
  private final FrameDecoder decoder = new FrameDecoder(16 << 20, ArraySource.HEAP);
  private final StatementRequest request = new StatementRequest();

  @Setup
  public void encode() {
    WireWriter envelopes = new WireWriter();
    for (int i = 0; i < REQUESTS; i++) {
      Requests.execute(envelopes, version, i, new byte[16], i, true);
    }
    FrameEncoder encoder = new FrameEncoder(new Snappy());
    encoder.start(version, Compression.NONE);
    encoder.encode(envelopes.array(), 0, envelopes.length(), bytes);
    decoder.start(version, Compression.NONE);
  }

  @Benchmark
  @OperationsPerInvocation(REQUESTS)
  public int decode() {
    int values = 0;
    decoder.append(bytes.array(), 0, bytes.length());
    while (decoder.next()) {
      request.decodeExecute(decoder.body(), version);
      values += request.options().valueCount();
    }
    return values;
  }
}
