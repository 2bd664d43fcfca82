package io.millrace.storage.memory;

import io.millrace.stages.Memory;
import java.util.Arrays;

/**
 * Puts one page of a {@link TokenMap} in token order: a radix sort on the leading bits of the
 * tokens' own range, repeated on crowded buckets, then an insertion sort. It holds only scratch.
 */
public final class PageSorter {
  private static final int CROWDED = 16;

  private final long[] tokens = new long[HashPage.MAX_TOKENS + 1];
  private final short[] slots = new short[HashPage.MAX_TOKENS + 1];
  private final long[] movedTokens = new long[HashPage.MAX_TOKENS];
  private final short[] movedSlots = new short[HashPage.MAX_TOKENS];
  private final short[] starts = new short[2 * Integer.highestOneBit(HashPage.MAX_TOKENS) + 1];

  void sort(long page) {
    int count = 0;
    for (int i = 0; i < HashPage.SLOTS; i++) {
      long slot = HashPage.slot(page, i);
      tokens[count] = HashPage.token(slot);
      slots[count] = (short) i;
      // Values are positive. A branch here would be mispredicted half of the time.
      count += Long.signum(HashPage.value(slot));
    }
    if (count > CROWDED) {
      spread(0, count);
    }
    insertionSort(count);
    for (int i = 0; i < count; i++) {
      Memory.putShort(page + HashPage.ORDER + (long) i * Short.BYTES, slots[i]);
    }
  }

  /** Leaves every token fewer than {@link #CROWDED} places from where it belongs. */
  private void spread(int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, tokens[i]);
      max = Math.max(max, tokens[i]);
    }
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
    int buckets = (int) ((max - min) >>> shift) + 1;
    Arrays.fill(starts, 0, buckets + 1, (short) 0);
    for (int i = from; i < to; i++) {
      starts[(int) ((tokens[i] - min) >>> shift) + 1]++;
    }
    int fullest = 0;
    for (int bucket = 1, sum = 0; bucket <= buckets; bucket++) {
      fullest = Math.max(fullest, starts[bucket]);
      sum += starts[bucket];
      starts[bucket] = (short) sum;
    }
    for (int i = from; i < to; i++) {
      int at = starts[(int) ((tokens[i] - min) >>> shift)]++;
      movedTokens[at] = tokens[i];
      movedSlots[at] = slots[i];
    }
    System.arraycopy(movedTokens, 0, tokens, from, to - from);
    System.arraycopy(movedSlots, 0, slots, from, to - from);
    if (fullest > CROWDED) {
      spreadCrowded(from, to, min, shift);
    }
  }

  private void spreadCrowded(int from, int to, long min, int shift) {
    int start = from;
    for (int i = from + 1; i <= to; i++) {
      if (i == to || (tokens[i] - min) >>> shift != (tokens[start] - min) >>> shift) {
        if (i - start > CROWDED) {
          spread(start, i);
        }
        start = i;
      }
    }
  }

  private void insertionSort(int count) {
    for (int i = 1; i < count; i++) {
      long token = tokens[i];
      short slot = slots[i];
      int at = i;
      for (; at > 0 && tokens[at - 1] > token; at--) {
        tokens[at] = tokens[at - 1];
        slots[at] = slots[at - 1];
      }
      tokens[at] = token;
      slots[at] = slot;
    }
  }
}
