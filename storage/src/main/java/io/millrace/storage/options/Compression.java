package io.millrace.storage.options;

/**
 * How a table's blocks are compressed.
 *
 * @param level Zstd's level, or that of LZ4's slow compressor; 0 gives the codec's fast default
 * @param minRatio a block that shrinks by less than this factor is stored as it is
 */
public record Compression(Codec codec, int level, double minRatio) {
  public static final Compression NONE = new Compression(Codec.NONE, 0, 0);

  public enum Codec {
    NONE,
    LZ4,
    ZSTD
  }
}
