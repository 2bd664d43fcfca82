package io.millrace.storage.cache;

import io.millrace.stages.Memory;

/**
 * Blocks of files, by file id and offset. A pinned block never moves and can always be found, even
 * with the cache off. File ids are never reused, so a deleted file's blocks just age out.
 *
 * <pre>
 * item:  header | i64 file id | i64 offset | block
 * </pre>
 */
public final class BlockCache {
  private static final int FILE = Item.HEADER_BYTES;
  private static final int OFFSET = FILE + Long.BYTES;
  private static final int BLOCK = OFFSET + Long.BYTES;

  private final Cache cache;
  private final ItemLog log;

  BlockCache(Cache cache, ItemLog log) {
    this.cache = cache;
    this.log = log;
  }

  /** Returns the block's address, pinned, or 0 if it is not here. */
  public long pin(long fileId, long offset) {
    long item = log.find(hash(fileId, offset));
    if (item == 0
        || Memory.getLong(item + FILE) != fileId
        || Memory.getLong(item + OFFSET) != offset) {
      return 0;
    }
    // A reader that comes back for the block that it waited for proves nothing about reuse.
    if (!Item.isPinned(item)) {
      Item.set(item, Item.USED);
    }
    Item.addPins(item, 1);
    return item + BLOCK;
  }

  /** Returns pinned, uninitialised, 8-aligned room for a block, beyond the limit if need be. */
  public long allocate(int length) {
    int size = ItemLog.sizeFor(BLOCK + length);
    cache.makeRoom(log, size);
    long item = log.add(size, cache.now());
    Item.addPins(item, 1);
    return item + BLOCK;
  }

  /** Lets others find an allocated block, which is filled and still pinned. */
  public void publish(long block, long fileId, long offset) {
    long item = block - BLOCK;
    Memory.putLong(item + FILE, fileId);
    Memory.putLong(item + OFFSET, offset);
    log.index(item, hash(fileId, offset));
  }

  public void unpin(long block) {
    long item = block - BLOCK;
    Item.addPins(item, -1);
    if (cache.isOff() && !Item.isPinned(item)) {
      log.forget(item);
    }
  }

  /** Spreads the blocks over the whole range, which is what the index's directory likes best. */
  private static long hash(long fileId, long offset) {
    return (fileId * 0xbf58476d1ce4e5b9L + offset) * 0x94d049bb133111ebL;
  }
}
