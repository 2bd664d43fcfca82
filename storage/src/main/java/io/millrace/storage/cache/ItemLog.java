package io.millrace.storage.cache;

import io.millrace.stages.Memory;
import io.millrace.storage.memory.ChunkPool;
import io.millrace.storage.memory.ProbeBatch;
import io.millrace.storage.memory.TokenMap;
import org.agrona.BitUtil;

/**
 * Cached items with their index, and the policy that evicts them.
 *
 * <p>A new item is appended to the trial queue. When its extent comes to the front it is dropped,
 * unless it was used meanwhile: then it moves to the proven queue, where it stays for as long as it
 * is used once a round. That queue turns only while it holds over three quarters of the memory, so
 * a stream of items that are read once never pushes it out. A hit sets one bit and moves nothing.
 */
final class ItemLog implements AutoCloseable {
  private final TokenMap index;
  private final ExtentQueue trial;
  private final ExtentQueue proven;
  private final ProbeBatch victims = new ProbeBatch();

  ItemLog(ChunkPool pool) {
    index = new TokenMap(pool);
    trial = new ExtentQueue(pool);
    proven = new ExtentQueue(pool);
  }

  /** The size of an item that holds so many bytes, header included. */
  static int sizeFor(int bytes) {
    return BitUtil.align(bytes, Long.BYTES);
  }

  long find(long hash) {
    return index.get(hash);
  }

  void prefetch(ProbeBatch batch, long hash) {
    index.prefetch(batch, hash);
  }

  /** The memory that adding an item of this size would take. */
  int growth(int size) {
    return trial.growth(size);
  }

  long add(int size, long now) {
    return trial.append(size, now);
  }

  /** Makes the item the one that is found under the hash. */
  void index(long item, long hash) {
    Item.setHash(item, hash);
    long valueAt = index.claim(hash);
    long replaced = Memory.getLong(valueAt);
    if (replaced != 0) {
      Item.clear(replaced, Item.INDEXED);
    }
    Memory.putLong(valueAt, item);
    Item.set(item, Item.INDEXED);
  }

  /** The item's memory is reclaimed with its extent. */
  void forget(long item) {
    if (Item.is(item, Item.INDEXED)) {
      index.remove(Item.hash(item));
      Item.clear(item, Item.INDEXED);
    }
  }

  boolean isEmpty() {
    return trial.isEmpty() && proven.isEmpty();
  }

  /** How long the extent that would be evicted next has been queued; -1 if there is none. */
  long victimAge(long now) {
    return isEmpty() ? -1 : now - victimQueue().oldestQueuedAt();
  }

  private ExtentQueue victimQueue() {
    return proven.bytes() > 3 * trial.bytes() ? proven : trial;
  }

  /** Works through one extent, and returns false if a pin kept it as it was. */
  boolean evict(long now) {
    ExtentQueue queue = victimQueue();
    long first = ExtentQueue.firstItem(queue.oldest());
    long end = ExtentQueue.end(queue.oldest());
    for (long item = first; item < end; item += Item.size(item)) {
      if (Item.isPinned(item)) {
        queue.rotate(now);
        return false;
      }
    }
    for (long item = first; item < end; item += Item.size(item)) {
      prefetch(victims, Item.hash(item));
    }
    victims.load();
    long extent = queue.removeOldest();
    for (long item = first; item < end; item += Item.size(item)) {
      if (!Item.is(item, Item.INDEXED | Item.USED)) {
        forget(item);
        continue;
      }
      Item.clear(item, Item.USED);
      if (ExtentQueue.holdsOneBigItem(extent)) {
        proven.add(extent, now);
        return true;
      }
      long moved = proven.append(Item.size(item), now);
      Memory.copy(item, moved, Item.size(item));
      index(moved, Item.hash(item));
    }
    queue.free(extent);
    return true;
  }

  long bytes() {
    return index.bytes() + trial.bytes() + proven.bytes();
  }

  @Override
  public void close() {
    index.close();
    trial.close();
    proven.close();
  }
}
