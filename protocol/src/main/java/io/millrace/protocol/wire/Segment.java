package io.millrace.protocol.wire;

import java.util.zip.CRC32;

/**
 * The checksummed unit in which version 5 carries envelopes. Its numbers are little-endian.
 *
 * <pre>
 * plain       | 17 bits length, 1 bit self-contained             (3 bytes) | CRC24 | payload | CRC32 |
 * compressed  | 17 bits length, 17 bits full length, 1 bit same  (5 bytes) | CRC24 | payload | CRC32 |
 * </pre>
 *
 * A self-contained payload is whole envelopes; any other is a piece of one. A full length of zero
 * means that the payload is not compressed. An instance is for one thread at a time.
 */
final class Segment {
  static final int MAX_PAYLOAD_BYTES = (1 << 17) - 1;
  static final int TRAILER_BYTES = 4;

  private static final int LENGTH_BITS = 17;
  private static final int CRC24_BYTES = 3;
  private static final int CRC24_INITIAL = 0x875060;
  private static final int CRC24_POLYNOMIAL = 0x1974F0B;
  private static final byte[] CRC32_PREFIX = {(byte) 0xFA, 0x2D, 0x55, (byte) 0xCA};

  private final CRC32 crc32 = new CRC32();
  private final int fieldBytes;
  private final long selfContainedBit;
  private long fields;

  Segment(Compression compression) {
    boolean plain = compression == Compression.NONE;
    fieldBytes = plain ? 3 : 5;
    selfContainedBit = 1L << (plain ? LENGTH_BITS : 2 * LENGTH_BITS);
  }

  int headerBytes() {
    return fieldBytes + CRC24_BYTES;
  }

  /** Reads the header at {@code at}; false if its checksum is wrong. */
  boolean readHeader(byte[] bytes, int at) {
    fields = getLittleEndian(bytes, at, fieldBytes);
    return getLittleEndian(bytes, at + fieldBytes, CRC24_BYTES) == crc24(fields);
  }

  int payloadLength() {
    return (int) fields & MAX_PAYLOAD_BYTES;
  }

  /** The payload's length once decompressed, or 0 if it is not compressed. */
  int fullLength() {
    return (int) ((fields & (selfContainedBit - 1)) >>> LENGTH_BITS);
  }

  boolean isSelfContained() {
    return (fields & selfContainedBit) != 0;
  }

  /** Whether the payload at {@code at}, of the header last read, matches the trailer after it. */
  boolean isIntact(byte[] bytes, int at) {
    return getLittleEndian(bytes, at + payloadLength(), TRAILER_BYTES)
        == crc32(bytes, at, payloadLength());
  }

  /**
   * Fills in the header at {@code start}, and appends the trailer, for the payload between them.
   */
  void seal(WireWriter out, int start, int fullLength, boolean selfContained) {
    int payloadAt = start + headerBytes();
    int trailerAt = out.extend(TRAILER_BYTES);
    long header =
        (trailerAt - payloadAt)
            | ((long) fullLength << LENGTH_BITS)
            | (selfContained ? selfContainedBit : 0);
    byte[] bytes = out.array();
    putLittleEndian(bytes, start, fieldBytes, header);
    putLittleEndian(bytes, start + fieldBytes, CRC24_BYTES, crc24(header));
    putLittleEndian(
        bytes, trailerAt, TRAILER_BYTES, crc32(bytes, payloadAt, trailerAt - payloadAt));
  }

  private int crc24(long header) {
    int crc = CRC24_INITIAL;
    for (int i = 0; i < fieldBytes; i++) {
      crc ^= ((int) (header >>> (8 * i)) & 0xFF) << 16;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc << 1) ^ (CRC24_POLYNOMIAL & -(crc >>> 23));
      }
    }
    return crc;
  }

  private long crc32(byte[] bytes, int at, int length) {
    crc32.reset();
    crc32.update(CRC32_PREFIX);
    crc32.update(bytes, at, length);
    return crc32.getValue();
  }

  private static long getLittleEndian(byte[] bytes, int at, int count) {
    long value = 0;
    for (int i = 0; i < count; i++) {
      value |= (bytes[at + i] & 0xFFL) << (8 * i);
    }
    return value;
  }

  private static void putLittleEndian(byte[] bytes, int at, int count, long value) {
    for (int i = 0; i < count; i++) {
      bytes[at + i] = (byte) (value >>> (8 * i));
    }
  }
}
