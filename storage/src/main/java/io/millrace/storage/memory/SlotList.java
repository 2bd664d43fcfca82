package io.millrace.storage.memory;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;

/**
 * The slots of a {@link TokenMap} that is too small for a {@link HashPage}, in token order. With a
 * page each, the memtables of a thousand tables would be due for a flush while still empty.
 */
final class SlotList implements AutoCloseable {
  private static final int CAPACITY = 256;
  private static final int BYTES = CAPACITY * HashPage.SLOT_BYTES;

  private final Allocator allocator;
  private long slots;
  private int count;

  SlotList(Allocator allocator) {
    this.allocator = allocator;
  }

  int count() {
    return count;
  }

  boolean isFull() {
    return count == CAPACITY;
  }

  long bytes() {
    return slots == 0 ? 0 : BYTES;
  }

  long slot(int rank) {
    return HashPage.slot(slots, rank);
  }

  /** The token's value, or 0. */
  long get(long token) {
    int rank = rankOf(token);
    return holds(rank, token) ? HashPage.value(slot(rank)) : 0;
  }

  /** The token's slot, which is added with the value 0 if it is new. The list is not full. */
  long claim(long token) {
    if (slots == 0) {
      slots = allocator.allocate(BYTES);
    }
    int rank = rankOf(token);
    if (!holds(rank, token)) {
      Memory.copy(slot(rank), slot(rank + 1), (long) (count++ - rank) * HashPage.SLOT_BYTES);
      HashPage.set(slot(rank), token, 0);
    }
    return slot(rank);
  }

  /** Removes a token that is present. */
  void remove(long token) {
    int rank = rankOf(token);
    Memory.copy(slot(rank + 1), slot(rank), (long) (--count - rank) * HashPage.SLOT_BYTES);
  }

  private boolean holds(int rank, long token) {
    return rank < count && HashPage.token(slot(rank)) == token;
  }

  /** How many tokens are less. */
  private int rankOf(long token) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (HashPage.token(slot(middle)) < token) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void close() {
    if (slots != 0) {
      allocator.free(slots, BYTES);
    }
    slots = 0;
    count = 0;
  }
}
