package io.millrace.cli.stress;

import io.millrace.protocol.wire.BigEndian;

/** The pseudo-random functions that all generated data comes from. */
final class Hash {
  /** The step between the states of a sequence: 2^64 over the golden ratio. */
  static final long STEP = 0x9E3779B97F4A7C15L;

  private Hash() {}

  /** SplitMix64's output function. */
  static long mix(long value) {
    long bits = value + STEP;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }

  static long of(long salt, byte[] bytes, int offset, int length) {
    long hash = salt + length;
    int end = offset + length;
    int at = offset;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = mix(hash ^ BigEndian.getLong(bytes, at));
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = (tail << 8) | (bytes[at] & 0xFF);
    }
    return mix(hash ^ tail);
  }

  /** Maps random bits evenly to the numbers from 0 up to, and not including, {@code bound}. */
  static long below(long bound, long bits) {
    return Math.unsignedMultiplyHigh(bits, bound);
  }
}
