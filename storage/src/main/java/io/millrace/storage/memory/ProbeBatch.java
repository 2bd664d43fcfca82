package io.millrace.storage.memory;

import io.millrace.stages.Memory;

/**
 * Loads what a batch of look-ups in {@link TokenMap}s will need: their slots, then the data that
 * those lead to. Add the look-ups, call {@link #load} before any map changes, then do them.
 *
 * <p>The processor overlaps only misses that lie within a few hundred instructions with no
 * mispredicted branch between them. So addresses are gathered first, and loaded in bare loops.
 */
public final class ProbeBatch {
  private static final int CAPACITY = 128;

  /** The fourth slot from the home, which few probes pass. */
  private static final int FAR_SLOT = 3 * HashPage.SLOT_BYTES;

  private final long[] tokens = new long[CAPACITY];

  /** Home slots, and later the data found. */
  private final long[] addresses = new long[CAPACITY];

  private final long[] pages = new long[CAPACITY];
  private int count;

  /** Keeps the compiler from dropping the loads. */
  @SuppressWarnings("unused")
  private long touched;

  void add(long page, long token) {
    if (count == CAPACITY) {
      load();
    }
    pages[count] = page;
    tokens[count] = token;
    addresses[count++] = HashPage.home(page, token);
  }

  /** Also empties the batch. */
  public void load() {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.getLong(addresses[i]) + Memory.getLong(addresses[i] + FAR_SLOT);
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      long data = HashPage.value(HashPage.probe(pages[i], tokens[i]));
      addresses[found] = data;
      found += Long.signum(data);
    }
    for (int i = 0; i < found; i++) {
      sum += Prefetch.start(addresses[i]);
    }
    touched += sum;
    count = 0;
  }
}
