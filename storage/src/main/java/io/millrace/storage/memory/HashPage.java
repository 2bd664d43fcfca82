package io.millrace.storage.memory;

import io.millrace.stages.Memory;
import java.util.Arrays;

/**
 * One chunk of a {@link TokenMap}: a hash table with linear probing.
 *
 * <pre>
 * page:  slots | u16 slot numbers in token order, while the page is sorted
 *        or, while a new page is first filled, a bit for each slot that is taken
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
    Memory.fill(page, ORDER + SLOTS / Byte.SIZE, 0);
    return page;
  }

  static long home(long page, long token) {
    return slot(page, homeNumber(token));
  }

  /** A page's tokens share their top bits, and a shard's come in stripes, so all bits are mixed. */
  private static int homeNumber(long token) {
    return (int) Math.unsignedMultiplyHigh(token * 0x9e3779b97f4a7c15L, SLOTS);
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

  /**
   * Copies tokens up to the limit to one new page and the rest to another; counts the first kind.
   * Every token passes here about twice, so bits stand in for the unpredictable branches.
   */
  static int distribute(long page, long limit, long lowPage, long highPage) {
    int low = 0;
    for (int first = 0; first < SLOTS; first += Long.SIZE) {
      long taken = 0;
      for (int i = 0; i < Long.SIZE; i++) {
        taken |= (-value(slot(page, first + i)) >>> (Long.SIZE - 1)) << i;
      }
      for (; taken != 0; taken &= taken - 1) {
        long slot = slot(page, first + Long.numberOfTrailingZeros(taken));
        long token = token(slot);
        int isLow = token <= limit ? 1 : 0;
        low += isLow;
        set(takeFreeSlot(highPage + isLow * (lowPage - highPage), token), token, value(slot));
      }
    }
    return low;
  }

  private static long takeFreeSlot(long newPage, long token) {
    int home = homeNumber(token);
    int word = home >>> 6;
    long free = ~Memory.getLong(takenBits(newPage, word)) & (-1L << home);
    while (free == 0) {
      word = (word + 1) % (SLOTS / Long.SIZE);
      free = ~Memory.getLong(takenBits(newPage, word));
    }
    long bitsAt = takenBits(newPage, word);
    Memory.putLong(bitsAt, Memory.getLong(bitsAt) | Long.lowestOneBit(free));
    return slot(newPage, word * Long.SIZE + Long.numberOfTrailingZeros(free));
  }

  private static long takenBits(long page, int word) {
    return page + ORDER + (long) word * Long.BYTES;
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
