package io.millrace.storage.memory;

import io.millrace.stages.Memory;
import java.util.Arrays;

/**
 * Maps 64-bit tokens to addresses, with one hash probe for a look-up and token order on demand.
 *
 * <p>A small directory on the heap cuts the tokens into ranges, each with a {@link HashPage}. A
 * full page splits at its median, whatever the spread of tokens, and a page is sorted only when a
 * scan reaches it. So no step ever works on more than one page. Until a map outgrows it, a {@link
 * SlotList} stands in for the first page.
 */
public final class TokenMap implements AutoCloseable {
  private static final int SAMPLE = 15;

  /** Set in a page's count while its order is valid. */
  private static final int SORTED = 1 << 30;

  private final ChunkPool pool;
  private final SlotList few;
  private final PageDirectory directory = new PageDirectory();
  private final long[] sample = new long[SAMPLE];

  /** The first is 0 while the list stands in for it. */
  private long[] pages = new long[1];

  private int[] counts = new int[1];

  public TokenMap(ChunkPool pool) {
    this.pool = pool;
    this.few = new SlotList(pool.allocator());
  }

  /** The token's value, or 0. */
  public long get(long token) {
    return !isPaged()
        ? few.get(token)
        : HashPage.value(HashPage.probe(pages[directory.find(token)], token));
  }

  public void prefetch(ProbeBatch batch, long token) {
    if (isPaged()) {
      batch.add(pages[directory.find(token)], token);
    }
  }

  /**
   * Returns the address of the token's value, adding the token if it is new. That value is then 0,
   * and the caller must store a positive one before the next call.
   */
  public long claim(long token) {
    if (!isPaged()) {
      if (!few.isFull()) {
        return few.claim(token) + HashPage.VALUE;
      }
      startPaging();
    }
    int page = directory.find(token);
    long slot = HashPage.probe(pages[page], token);
    if (HashPage.value(slot) == 0) {
      if (count(page) == HashPage.MAX_TOKENS) {
        split(page);
        page = directory.find(token);
        slot = HashPage.probe(pages[page], token);
      }
      Memory.putLong(slot, token);
      counts[page] = count(page) + 1;
    }
    return slot + HashPage.VALUE;
  }

  /** Removes a token that is present. */
  public void remove(long token) {
    if (!isPaged()) {
      few.remove(token);
      return;
    }
    int page = directory.find(token);
    HashPage.remove(pages[page], HashPage.probe(pages[page], token));
    counts[page] = count(page) - 1;
    int left = Math.min(page, pageCount() - 2);
    if (left >= 0 && count(left) + count(left + 1) < HashPage.MAX_TOKENS / 2) {
      join(left);
    }
  }

  private boolean isPaged() {
    return pages[0] != 0;
  }

  private void startPaging() {
    pages[0] = HashPage.create(pool);
    counts[0] = few.count();
    for (int rank = 0; rank < few.count(); rank++) {
      long token = HashPage.token(few.slot(rank));
      HashPage.set(HashPage.probe(pages[0], token), token, HashPage.value(few.slot(rank)));
    }
    few.close();
  }

  private void split(int page) {
    long full = pages[page];
    long limit = HashPage.sampleMedian(full, sample);
    int later = pageCount() - page;
    if (pageCount() == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pages.length);
      counts = Arrays.copyOf(counts, pages.length);
    }
    System.arraycopy(pages, page, pages, page + 1, later);
    System.arraycopy(counts, page, counts, page + 1, later);
    directory.split(page, limit);
    pages[page] = HashPage.create(pool);
    pages[page + 1] = HashPage.create(pool);
    counts[page] = HashPage.distribute(full, limit, pages[page], pages[page + 1]);
    counts[page + 1] = HashPage.MAX_TOKENS - counts[page];
    pool.release(full);
  }

  private void join(int page) {
    long joined = HashPage.create(pool);
    for (int i = page; i <= page + 1; i++) {
      HashPage.distribute(pages[i], Long.MAX_VALUE, joined, joined);
      pool.release(pages[i]);
    }
    pages[page] = joined;
    counts[page] = count(page) + count(page + 1);
    directory.join(page);
    int later = pageCount() - page - 1;
    System.arraycopy(pages, page + 2, pages, page + 1, later);
    System.arraycopy(counts, page + 2, counts, page + 1, later);
  }

  public long bytes() {
    return isPaged() ? (long) pageCount() * ChunkPool.CHUNK_BYTES : few.bytes();
  }

  /** Pages are numbered in token order, until the next change. */
  public int pageCount() {
    return directory.count();
  }

  public int pageOf(long token) {
    return directory.find(token);
  }

  /** Lets {@link #tokenAt} and {@link #valueAt} read the page, and returns how much it holds. */
  public int sort(int page, PageSorter sorter) {
    if (!isPaged()) {
      return few.count();
    }
    if (counts[page] != 0 && (counts[page] & SORTED) == 0) {
      sorter.sort(pages[page]);
      counts[page] |= SORTED;
    }
    return count(page);
  }

  public long tokenAt(int page, int rank) {
    return HashPage.token(slotAt(page, rank));
  }

  public long valueAt(int page, int rank) {
    return HashPage.value(slotAt(page, rank));
  }

  private long slotAt(int page, int rank) {
    if (!isPaged()) {
      return few.slot(rank);
    }
    long order = pages[page] + HashPage.ORDER;
    return HashPage.slot(pages[page], Memory.getUnsignedShort(order + (long) rank * Short.BYTES));
  }

  private int count(int page) {
    return counts[page] & ~SORTED;
  }

  @Override
  public void close() {
    if (isPaged()) {
      for (int page = 0; page < pageCount(); page++) {
        pool.release(pages[page]);
      }
    }
    pages[0] = 0;
    few.close();
  }
}
