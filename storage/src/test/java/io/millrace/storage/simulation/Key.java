package io.millrace.storage.simulation;

import io.millrace.stages.Memory;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** A partition. Each fourth one shares its token with the one before it. */
record Key(long token, int number) implements Comparable<Key> {
  static Key of(int number) {
    int twin = number % 4 == 3 ? number - 1 : number;
    return new Key(new SplittableRandom(twin).nextLong(), number);
  }

  static Key read(long token, long address) {
    return new Key(token, Integer.reverseBytes(Memory.getInt(address)));
  }

  byte[] bytes() {
    return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
  }

  @Override
  public int compareTo(Key other) {
    return token != other.token
        ? Long.compare(token, other.token)
        : Integer.compare(number, other.number);
  }
}
