package io.millrace.storage.file;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import io.millrace.stages.Memory;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.options.Compression;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** One shard's compressors. Each native library loads when a block first needs it. */
final class Codecs implements AutoCloseable {
  static final int NONE = 0;
  static final int LZ4 = 1;
  static final int ZSTD = 2;

  private @Nullable LZ4Factory lz4;
  private @Nullable ZstdCompressCtx zstdCompressor;
  private @Nullable ZstdDecompressCtx zstdDecompressor;

  /** The number that stands for a codec in a block's header. */
  static int id(Compression compression) {
    return switch (compression.codec()) {
      case NONE -> NONE;
      case LZ4 -> LZ4;
      case ZSTD -> ZSTD;
    };
  }

  /** Room enough for either codec's output. */
  static int bound(int length) {
    return length + length / 128 + 128;
  }

  /** Compresses to the start of {@code to}, and returns the length. */
  int compress(Compression how, BlockBuffer from, int offset, int length, BlockBuffer to) {
    if (id(how) == LZ4) {
      LZ4Compressor compressor =
          how.level() == 0 ? lz4().fastCompressor() : lz4().highCompressor(how.level());
      return compressor.compress(from.view(), offset, length, to.view(), 0, to.capacity());
    }
    if (zstdCompressor == null) {
      zstdCompressor = new ZstdCompressCtx();
    }
    return zstdCompressor
        .setLevel(how.level())
        .compressDirectByteBuffer(to.view(), 0, to.capacity(), from.view(), offset, length);
  }

  /**
   * Copies a block that has passed its checksum to the start of {@code to}, with a plain payload.
   */
  void decompress(BlockBuffer from, long block, BlockBuffer to) {
    int offset = (int) (block - from.address()) + Block.HEADER;
    int length = Block.storedLength(block) - Block.HEADER;
    int plain = Block.plainLength(block);
    Memory.copy(block, to.address(), Block.HEADER);
    if (Block.codec(block) == LZ4) {
      lz4()
          .safeDecompressor()
          .decompress(from.view(), offset, length, to.view(), Block.HEADER, plain);
      return;
    }
    if (zstdDecompressor == null) {
      zstdDecompressor = new ZstdDecompressCtx();
    }
    zstdDecompressor.decompressDirectByteBuffer(
        to.view(), Block.HEADER, plain, from.view(), offset, length);
  }

  private LZ4Factory lz4() {
    if (lz4 == null) {
      lz4 = LZ4Factory.fastestInstance();
    }
    return lz4;
  }

  @Override
  public void close() {
    if (zstdCompressor != null) {
      zstdCompressor.close();
    }
    if (zstdDecompressor != null) {
      zstdDecompressor.close();
    }
  }
}
