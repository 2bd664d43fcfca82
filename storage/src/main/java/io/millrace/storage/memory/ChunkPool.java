package io.millrace.storage.memory;

import io.millrace.stages.Allocator;
import java.util.Arrays;

/**
 * One shard's stock of equal chunks of native memory. Memtables and the cache trade memory through
 * it with no system call or page fault. It never refuses: its users keep the budget.
 */
public final class ChunkPool implements AutoCloseable {
  public static final int CHUNK_BYTES = 64 << 10;

  /** A chunk's users leave its last bytes empty, so that a {@link Prefetch} stays inside it. */
  public static final int USABLE_BYTES = CHUNK_BYTES - Prefetch.BYTES;

  /** Wherever the kernel puts a region of this size, it holds a whole huge page. */
  private static final int REGION_CHUNKS = 2 * Allocator.HUGE_PAGE / CHUNK_BYTES;

  private final Allocator allocator;
  private long[] idle = new long[REGION_CHUNKS];
  private int idleCount;
  private int usedCount;

  public ChunkPool(Allocator allocator) {
    this.allocator = allocator;
  }

  /** Where memory that does not fit a chunk comes from. */
  public Allocator allocator() {
    return allocator;
  }

  /** Returns a page-aligned chunk with any content. */
  public long take() {
    if (idleCount == 0) {
      long region = allocator.allocatePages((long) REGION_CHUNKS * CHUNK_BYTES);
      for (long i = REGION_CHUNKS - 1; i >= 0; i--) {
        idle[idleCount++] = region + i * CHUNK_BYTES;
      }
    }
    usedCount++;
    return idle[--idleCount];
  }

  public void release(long chunk) {
    if (idleCount == idle.length) {
      idle = Arrays.copyOf(idle, 2 * idleCount);
    }
    idle[idleCount++] = chunk;
    usedCount--;
  }

  public long usedBytes() {
    return (long) usedCount * CHUNK_BYTES;
  }

  public long idleBytes() {
    return (long) idleCount * CHUNK_BYTES;
  }

  /**
   * Gives the kernel one stretch of idle chunks, if more than {@code keptIdleBytes} are idle. It
   * takes the longest, so as to split few mappings and huge pages.
   */
  public void trim(long keptIdleBytes) {
    if (idleBytes() <= Math.max(0, keptIdleBytes)) {
      return;
    }
    Arrays.sort(idle, 0, idleCount);
    long wanted = Math.min(REGION_CHUNKS, Math.ceilDiv(idleBytes() - keptIdleBytes, CHUNK_BYTES));
    int bestStart = 0;
    int bestCount = 0;
    for (int i = idleCount - 1, count = 0; i >= 0 && bestCount < wanted; i--) {
      count = count > 0 && idle[i] + CHUNK_BYTES == idle[i + 1] ? count + 1 : 1;
      if (count > bestCount) {
        bestStart = i;
        bestCount = count;
      }
    }
    allocator.freePages(idle[bestStart], (long) bestCount * CHUNK_BYTES);
    idleCount -= bestCount;
    System.arraycopy(idle, bestStart + bestCount, idle, bestStart, idleCount - bestStart);
  }

  /** Frees the idle chunks. Any other is a leak, which the allocator's count then shows. */
  @Override
  public void close() {
    while (idleCount > 0) {
      trim(0);
    }
  }
}
