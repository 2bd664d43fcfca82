package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskFile;
import io.millrace.storage.disk.FutureRequest;
import io.millrace.storage.disk.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The end of a file, which is all that opening it reads.
 *
 * <pre>
 * file:    (data blocks | section)... | root block | zeros | footer, which ends a page
 * root:    {@link FileStats} | u32 sections | i64 offset of each
 *          | {@link IndexNode} of their first separators, whose values are their stored lengths
 * footer:  i64 root's offset | u32 its stored length | u32 salt | u32 version
 *          | u32 checksum of those | "MRSORTED"
 * </pre>
 *
 * @param index the root's index node
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared: it only carries the bytes.
record Trailer(long fileBytes, int salt, FileStats stats, List<Section> sections, byte[] index) {
  static final int VERSION = 1;
  static final int FOOTER_BYTES = 32;

  private static final long MAGIC = 0x444554524f53524dL;
  private static final int ROOT_LENGTH = 8;
  private static final int SALT = 12;
  private static final int FORMAT = 16;
  private static final int CHECKSUM = 20;
  private static final int SIGNATURE = 24;

  /** Ends a file. */
  static Trailer write(Output out, FileStats stats, List<Section> sections, IndexNode root) {
    int block = out.beginBlock();
    stats.put(out.extend(FileStats.BYTES));
    Memory.putInt(out.extend(Integer.BYTES), sections.size());
    for (Section section : sections) {
      Memory.putLong(out.extend(Long.BYTES), section.offset);
    }
    int indexLength = root.length();
    long index = out.extend(indexLength);
    root.moveTo(index);
    byte[] indexBytes = Memory.toArray(index, indexLength);
    int stored = out.endPlainBlock(block, Block.ROOT);

    out.padTo(Disk.alignUp(out.length() + FOOTER_BYTES) - FOOTER_BYTES);
    long footer = out.extend(FOOTER_BYTES);
    Memory.putLong(footer, out.offset(block));
    Memory.putInt(footer + ROOT_LENGTH, stored);
    Memory.putInt(footer + SALT, out.salt());
    Memory.putInt(footer + FORMAT, VERSION);
    Memory.putInt(footer + CHECKSUM, out.buffer().checksum(footer, CHECKSUM));
    Memory.putLong(footer + SIGNATURE, MAGIC);
    return new Trailer(out.offset(out.length()), out.salt(), stats, sections, indexBytes);
  }

  /** Fails with a {@link StorageException} if the trailer is damaged or of a newer format. */
  static CompletableFuture<Trailer> read(Allocator allocator, DiskFile file) {
    return file.size()
        .thenCompose(
            size ->
                Futures.withBuffer(
                    allocator, Disk.BLOCK, buffer -> readFooter(file, size, buffer)));
  }

  private static CompletableFuture<Trailer> readFooter(
      DiskFile file, long size, BlockBuffer buffer) {
    if (size == 0 || size % Disk.BLOCK != 0) {
      throw SortedFile.damage(file.path(), size, "the file is cut short");
    }
    return FutureRequest.read(file, size - Disk.BLOCK, buffer.address(), Disk.BLOCK)
        .thenCompose(_ -> readRoot(file, size, buffer));
  }

  private static CompletableFuture<Trailer> readRoot(DiskFile file, long size, BlockBuffer buffer) {
    long footer = buffer.address() + Disk.BLOCK - FOOTER_BYTES;
    if (Memory.getLong(footer + SIGNATURE) != MAGIC
        || Memory.getInt(footer + CHECKSUM) != buffer.checksum(footer, CHECKSUM)) {
      throw SortedFile.damage(file.path(), size - FOOTER_BYTES, "the footer fails its checksum");
    }
    int version = Memory.getInt(footer + FORMAT);
    if (version != VERSION) {
      throw new UnsupportedFormatException(file.path(), version, VERSION);
    }
    long offset = Memory.getLong(footer);
    int stored = Memory.getInt(footer + ROOT_LENGTH);
    int salt = Memory.getInt(footer + SALT);
    long start = Disk.alignDown(offset);
    if (offset < 0 || Disk.alignUp(Block.startAfter(offset + stored) + FOOTER_BYTES) != size) {
      throw SortedFile.damage(file.path(), size - FOOTER_BYTES, "the footer is out of place");
    }
    buffer.resize((int) (size - start));
    long block = buffer.address() + offset - start;
    return FutureRequest.read(file, start, buffer.address(), buffer.capacity())
        .thenApply(
            _ -> {
              if (Block.storedLength(block) != stored
                  || !Block.isIntact(buffer, block, offset, salt)) {
                throw SortedFile.damage(file.path(), offset, "the root index fails its checksum");
              }
              return parse(block + Block.HEADER, block + stored, size, salt);
            });
  }

  private static Trailer parse(long root, long end, long size, int salt) {
    int count = Memory.getInt(root + FileStats.BYTES);
    long offsets = root + FileStats.BYTES + Integer.BYTES;
    long index = offsets + (long) count * Long.BYTES;
    List<Section> sections = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      long dataOffset = i == 0 ? 0 : sections.getLast().nextOffset();
      long offset = Memory.getLong(offsets + (long) i * Long.BYTES);
      sections.add(new Section(dataOffset, offset, IndexNode.value(index, i)));
    }
    return new Trailer(
        size, salt, FileStats.read(root), sections, Memory.toArray(index, (int) (end - index)));
  }
}
