package io.millrace.stages;

import java.util.concurrent.atomic.AtomicLong;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * The source of one shard's native memory. It counts what is outstanding, for the memory budget and
 * so that a test can prove that nothing leaked.
 *
 * <p>Any thread may call: a request that visits another shard can grow its buffers there.
 */
public class Allocator {
  /** The alignment that direct I/O needs of addresses, offsets and lengths. */
  public static final int PAGE = 4096;

  /** A region this large is asked to use huge pages, which spare random probes a TLB miss. */
  public static final int HUGE_PAGE = 2 << 20;

  private final AtomicLong usedBytes = new AtomicLong();
  private final Stock<Long> spareBlocks;
  private final Stock<Long> sparePages;

  /** Makes an allocator that keeps nothing that is freed. */
  public Allocator() {
    this(0);
  }

  /** Keeps up to so much of what is freed in a {@link Stock}, until {@link #dropSpare}. */
  public Allocator(long spareBytes) {
    spareBlocks = new Stock<>(spareBytes / 2, (address, _) -> UnsafeApi.freeMemory(address));
    sparePages = new Stock<>(spareBytes / 2, Pages::unmap);
  }

  /** Returns uninitialised memory. Release it with {@link #free} and the same size. */
  public long allocate(long bytes) {
    Long spare = spareBlocks.take(bytes);
    long address = spare == null ? UnsafeApi.allocateMemory(bytes) : spare;
    usedBytes.addAndGet(bytes);
    return address;
  }

  public void free(long address, long bytes) {
    if (spareBlocks.keeps(bytes)) {
      spareBlocks.give(address, bytes);
    } else {
      UnsafeApi.freeMemory(address);
    }
    usedBytes.addAndGet(-bytes);
  }

  /**
   * Returns uninitialised, page-aligned memory. Unless it is spare, it comes straight from the
   * kernel: that is a system call, and a fault for each first touch, so callers pool what they get.
   */
  public long allocatePages(long bytes) {
    long length = BitUtil.align(bytes, PAGE);
    Long spare = sparePages.take(length);
    long address = spare == null ? Pages.map(length) : spare;
    usedBytes.addAndGet(length);
    return address;
  }

  public void freePages(long address, long bytes) {
    long length = BitUtil.align(bytes, PAGE);
    if (sparePages.keeps(length)) {
      sparePages.give(address, length);
    } else {
      Pages.unmap(address, length);
    }
    usedBytes.addAndGet(-length);
  }

  public void dropSpare() {
    spareBlocks.close();
    sparePages.close();
  }

  public long usedBytes() {
    return usedBytes.get();
  }
}
