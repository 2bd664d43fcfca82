package io.millrace.storage.file;

import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.options.Compression;

/** Compresses a file's data blocks for as long as that pays, and tries again ever more rarely. */
final class BlockCompressor {
  /** Below this ratio, the space saved is not worth the time of every later read and rewrite. */
  private static final double WORTHWHILE_RATIO = 1.25;

  private static final int MAX_PAUSE_BYTES = 1 << 20;

  private final FileContext context;
  private final Compression compression;
  private int pauseBytes;
  private long skippedBytes;

  BlockCompressor(FileContext context, Compression compression) {
    this.context = context;
    this.compression = compression;
  }

  /** Whether the next block is likely to be compressed. */
  boolean isPaying() {
    return pauseBytes == 0 && Codecs.id(compression) != Codecs.NONE;
  }

  /** Compresses the last block of the output, or leaves it, and returns the codec's number. */
  int compress(Output out, int block) {
    int payload = block + Block.HEADER;
    int plain = out.length() - payload;
    skippedBytes += plain;
    if (Codecs.id(compression) == Codecs.NONE || skippedBytes <= pauseBytes) {
      return Codecs.NONE;
    }
    skippedBytes = 0;
    BlockBuffer scratch = context.buffers.take(Codecs.bound(plain));
    int packed = context.codecs.compress(compression, out.buffer(), payload, plain, scratch);
    boolean pays = packed * Math.max(WORTHWHILE_RATIO, compression.minRatio()) <= plain;
    if (pays) {
      out.replacePayload(block, scratch.address(), packed);
    }
    context.buffers.give(scratch);
    pauseBytes = pays ? 0 : Math.clamp(2L * pauseBytes, Disk.BLOCK, MAX_PAUSE_BYTES);
    return pays ? Codecs.id(compression) : Codecs.NONE;
  }
}
