package io.millrace.storage.file;

import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.options.Compression;

/** Compresses a file's data blocks for as long as that pays, and tries again ever more rarely. */
final class BlockCompressor {
  /** Below this ratio, the space saved is not worth the time of every later read and rewrite. */
  private static final double WORTHWHILE_RATIO = 1.25;

  private static final int MAX_SKIPPED_BLOCKS = 256;

  private final FileContext context;
  private final Compression compression;
  private int pause;
  private int skipped;

  BlockCompressor(FileContext context, Compression compression) {
    this.context = context;
    this.compression = compression;
  }

  /** Whether the next block is likely to be compressed. */
  boolean isPaying() {
    return pause == 0 && Codecs.id(compression) != Codecs.NONE;
  }

  /** Compresses the last block of the output, or leaves it, and returns the codec's number. */
  int compress(Output out, int block) {
    if (Codecs.id(compression) == Codecs.NONE || skipped++ < pause) {
      return Codecs.NONE;
    }
    skipped = 0;
    int payload = block + Block.HEADER;
    int plain = out.length() - payload;
    BlockBuffer scratch = context.buffers.take(Codecs.bound(plain));
    int packed = context.codecs.compress(compression, out.buffer(), payload, plain, scratch);
    boolean pays = packed * Math.max(WORTHWHILE_RATIO, compression.minRatio()) <= plain;
    if (pays) {
      out.replacePayload(block, scratch.address(), packed);
    }
    context.buffers.give(scratch);
    pause = pays ? 0 : Math.clamp(2L * pause, 1, MAX_SKIPPED_BLOCKS);
    return pays ? Codecs.id(compression) : Codecs.NONE;
  }
}
