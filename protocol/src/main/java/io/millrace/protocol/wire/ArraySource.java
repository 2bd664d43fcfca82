package io.millrace.protocol.wire;

/** Where a buffer gets a larger array, and leaves one that it has done with. */
public interface ArraySource {
  /** Makes a new array each time. */
  ArraySource HEAP = byte[]::new;

  /** An array of at least this length, with any content. */
  byte[] take(int length);

  /** The caller must hold no other reference to the array. */
  default void give(byte[] array) {}
}
