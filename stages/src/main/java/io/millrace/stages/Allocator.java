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

  /** Returns uninitialised memory. Release it with {@link #free} and the same size. */
  public long allocate(long bytes) {
    long address = UnsafeApi.allocateMemory(bytes);
    usedBytes.addAndGet(bytes);
    return address;
  }

  public void free(long address, long bytes) {
    UnsafeApi.freeMemory(address);
    usedBytes.addAndGet(-bytes);
  }

  /**
   * Returns zeroed, page-aligned memory straight from the kernel, which is not resident until it is
   * touched and stops being so at {@link #freePages}. Each call is a system call, and each first
   * touch a fault, so callers pool what they get.
   */
  public long allocatePages(long bytes) {
    long length = BitUtil.align(bytes, PAGE);
    long address = Pages.map(length);
    usedBytes.addAndGet(length);
    return address;
  }

  public void freePages(long address, long bytes) {
    long length = BitUtil.align(bytes, PAGE);
    Pages.unmap(address, length);
    usedBytes.addAndGet(-length);
  }

  public long usedBytes() {
    return usedBytes.get();
  }
}
