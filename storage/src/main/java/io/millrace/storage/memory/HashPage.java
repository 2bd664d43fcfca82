package io.millrace.storage.memory;

import io.millrace.stages.Memory;
import java.util.Arrays;

/**
 * One chunk of a {@link TokenMap}: a hash table with linear probing.
 *
 * <pre>
 * page:  slots | u16 slot numbers in token order, while the page is sorted
 * slot:  i64 token | i64 value, 0 if the slot is empty
 * </pre>
 */
final class HashPage {
  static final int SLOTS = 3712;
  static final int MAX_TOKENS = 2560;
  static final int SLOT_BYTES = 16;
  static final int VALUE = 8;
  static final int ORDER = SLOTS * SLOT_BYTES;

  private HashPage() {}

  static long create(ChunkPool pool) {
    long page = pool.take();
    Memory.fill(page, ORDER, 0);
    return page;
  }

  /** A page's tokens share their top bits, and a shard's come in stripes, so all bits are mixed. */
  static long home(long page, long token) {
    return slot(page, (int) Math.unsignedMultiplyHigh(token * 0x9e3779b97f4a7c15L, SLOTS));
  }

  static long slot(long page, int number) {
    return page + (long) number * SLOT_BYTES;
  }

  static long token(long slot) {
    return Memory.getLong(slot);
  }

  static long value(long slot) {
    return Memory.getLong(slot + VALUE);
  }

  static void set(long slot, long token, long value) {
    Memory.putLong(slot, token);
    Memory.putLong(slot + VALUE, value);
  }

  /** The slot that holds the token, or else the empty one where it belongs. */
  static long probe(long page, long token) {
    long slot = home(page, token);
    while (value(slot) != 0 && token(slot) != token) {
      slot = next(page, slot);
    }
    return slot;
  }

  /** Empties a slot, and moves back the later ones that could no longer be found. */
  static void remove(long page, long slot) {
    long hole = slot;
    for (long at = next(page, hole); value(at) != 0; at = next(page, at)) {
      if (distance(home(page, token(at)), at) >= distance(hole, at)) {
        set(hole, token(at), value(at));
        hole = at;
      }
    }
    set(hole, 0, 0);
  }

  /** Copies tokens up to the limit to one page and the rest to another; counts the first kind. */
  static int distribute(long page, long limit, long lowPage, long highPage) {
    int low = 0;
    for (long at = page; at < page + ORDER; at += SLOT_BYTES) {
      if (value(at) != 0) {
        long token = token(at);
        low += token <= limit ? 1 : 0;
        set(probe(token <= limit ? lowPage : highPage, token), token, value(at));
      }
    }
    return low;
  }

  /** A token near the median, neither least nor greatest. Hash order makes the sample random. */
  static long sampleMedian(long page, long[] sample) {
    int count = 0;
    for (long at = page; count < sample.length; at += SLOT_BYTES) {
      if (value(at) != 0) {
        sample[count++] = token(at);
      }
    }
    Arrays.sort(sample);
    return sample[count / 2];
  }

  private static long next(long page, long slot) {
    return slot + SLOT_BYTES == page + ORDER ? page : slot + SLOT_BYTES;
  }

  private static long distance(long from, long to) {
    return to >= from ? to - from : to - from + ORDER;
  }
}
