package io.millrace.storage.model;

import java.util.HexFormat;

/** A partition's token, and its key in hex. */
public record Key(long token, String hex) implements Comparable<Key> {
  public static Key read(long token, long key, int keyLength) {
    return new Key(token, Codec.hex(key, keyLength));
  }

  public byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  public int length() {
    return hex.length() / 2;
  }

  @Override
  public int compareTo(Key other) {
    return token != other.token ? Long.compare(token, other.token) : hex.compareTo(other.hex);
  }
}
