package io.millrace.storage.file;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Lays out one file from entries in order. Its memory does not grow with the file, but for the
 * root: each stretch of blocks is followed at once by its own filter and index.
 */
final class FileWriter {
  private static final int SECTION_BLOCKS = 256;
  private static final int SECTION_DATA_BYTES = 16 << 20;
  private static final int NONE = -1;

  /** Each block repeats its first partition's key, so it is at least this many keys long. */
  private static final int KEYS_PER_BLOCK = 8;

  final Output out;
  private final FileContext context;
  private final long id;
  private final long run;
  private final Filter filter;
  private final BlockCompressor compressor;
  private final StatsCollector stats = new StatsCollector();
  private final List<Section> sections = new ArrayList<>();
  private final IndexNode root;
  private final IndexNode index;

  /** Those of the partitions that start in this section. */
  private final NativeBuffer tokens;

  private long sectionOffset;
  private long previousBlockOffset;
  private boolean ended;

  // Positions in the output.
  private int block = NONE;
  private int blockLimit;
  private int fragment;

  private int fragmentFlags;
  private long openTimestamp = Row.NO_TIMESTAMP;
  private long openDeletedAtSeconds;

  FileWriter(
      FileContext context,
      Path path,
      long id,
      long run,
      TableSettings settings,
      Runnable progress) {
    this.context = context;
    this.id = id;
    this.run = run;
    out = new Output(context, path, Long.hashCode(id * 0x9e3779b97f4a7c15L), progress);
    filter = new Filter(settings.falsePositiveChance());
    compressor = new BlockCompressor(context, settings.compression());
    root = new IndexNode(context.allocator);
    index = new IndexNode(context.allocator);
    tokens = new NativeBuffer(context.allocator, Disk.BLOCK);
  }

  long bytes() {
    return out.offset(out.length());
  }

  boolean endsWith(long token) {
    return stats.endsWith(token);
  }

  /** Starts the cursor's partition with its first entry. */
  void addFirst(Cursor partition, long entry, int length) {
    long token = partition.token();
    int keyLength = partition.keyLength();
    int header = Fragment.headerLength(keyLength, false);
    if (out.length() + header + length > blockLimit) {
      nextBlock(partition, 0, header + length);
    }
    fragment = out.length();
    fragmentFlags = 0;
    long at = out.extend(header + length);
    Fragment.putPartition(at, token, partition.key(), keyLength);
    Fragment.putLength(at, header + length, 0);
    Memory.copy(entry, at + header, length);
    tokens.putLong(token);
    stats.partition(token);
    if (entry == partition.soleRow()) {
      stats.row(entry);
    } else {
      note(entry);
    }
  }

  /** Adds a further entry of the same partition. */
  void add(Cursor partition, long entry, int length) {
    if (out.length() + length > blockLimit) {
      continueInNextBlock(partition, entry, length);
    }
    Memory.copy(entry, out.extend(length), length);
    Fragment.putLength(out.address(fragment), out.length() - fragment, fragmentFlags);
    note(entry);
  }

  /** Ends a file that has a partition. If the future fails, the caller discards the file. */
  CompletableFuture<SortedFile> finish() {
    endBlock(true);
    long nowSeconds = context.scheduler.epochMillis() / 1000;
    Trailer trailer = Trailer.write(out, stats.build(run, nowSeconds), sections, root);
    freeScratch();
    return out.finish().thenApply(data -> new SortedFile(context, data, id, trailer, 0, -1));
  }

  CompletableFuture<Void> discard() {
    freeScratch();
    sections.forEach(context.indexes::remove);
    return out.discard();
  }

  private void note(long entry) {
    if (Entry.isBound(entry)) {
      openTimestamp = Bound.timestamp(entry, true);
      openDeletedAtSeconds = Bound.deletedAtSeconds(entry, true);
      stats.bound(entry);
    } else {
      stats.row(entry);
    }
  }

  private void continueInNextBlock(Cursor partition, long entry, int length) {
    Fragment.putLength(
        out.address(fragment), out.length() - fragment, fragmentFlags | Fragment.CONTINUES);
    int header = Fragment.headerLength(partition.keyLength(), true);
    nextBlock(partition, entry, header + length);
    fragment = out.length();
    fragmentFlags = Fragment.CONTINUED;
    long at = out.extend(header);
    Fragment.putPartition(at, partition.token(), partition.key(), partition.keyLength());
    Fragment.putOpenDeletion(at, openTimestamp, openDeletedAtSeconds);
  }

  /**
   * @param continuing the block's first entry if that is not its partition's first, or else 0
   * @param firstBytes the length of the first entry with its fragment's header
   */
  private void nextBlock(Cursor partition, long continuing, int firstBytes) {
    if (block != NONE) {
      endBlock(index.count() == SECTION_BLOCKS || bytes() - sectionOffset >= SECTION_DATA_BYTES);
      out.spill();
    }
    block = out.beginBlock();
    if (continuing != 0) {
      index.suffix(
          partition.key(),
          partition.keyLength(),
          Entry.key(continuing),
          Entry.keyLength(continuing));
    } else if (stats.endsWith(partition.token())) {
      index.suffix(partition.key(), partition.keyLength(), 0, 0);
    }
    index.add(partition.token(), (int) (out.offset(block) - sectionOffset));
    // A plain block ends with a page, so that reading it touches as few as can be.
    int least = out.length() + Math.max(firstBytes, KEYS_PER_BLOCK * partition.keyLength());
    blockLimit = compressor.isPaying() ? Math.max(least, block + Disk.BLOCK) : Disk.alignUp(least);
  }

  private void endBlock(boolean endsSection) {
    int plain = out.length() - block - Block.HEADER;
    int codec = compressor.compress(out, block);
    int back = (int) (out.offset(block) - previousBlockOffset);
    previousBlockOffset = out.offset(block);
    stats.block(
        out.endBlock(block, plain, back, codec, endsSection ? Block.LAST_DATA : Block.DATA));
    if (endsSection) {
      writeSection();
    }
  }

  private void writeSection() {
    int keys = tokens.length() / Long.BYTES;
    int start = out.beginBlock();
    filter.put(out.extend(filter.length(keys)), tokens.address(), keys);
    tokens.clear();
    root.addFirstOf(index, out.length() + index.length() - start);
    index.moveTo(out.extend(index.length()));
    Section section =
        new Section(sectionOffset, out.offset(start), out.endPlainBlock(start, Block.SECTION));
    sections.add(section);
    context.indexes.offer(section, out.address(start) + Block.HEADER);
    sectionOffset = section.nextOffset();
  }

  private void freeScratch() {
    if (!ended) {
      ended = true;
      root.close();
      index.close();
      tokens.close();
    }
  }
}
