package io.millrace.protocol.wire;

/** What a connection compresses with. */
public enum Compression {
  NONE,
  LZ4
}
