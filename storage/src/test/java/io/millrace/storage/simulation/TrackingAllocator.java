package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Knows every allocation, to catch a bad free and to clear up after a simulated crash. */
final class TrackingAllocator extends Allocator {
  private static final int POISON = 0xA5;

  private final Map<Long, Long> plain = new HashMap<>();
  private final Set<Long> pages = new TreeSet<>();

  @Override
  public long allocate(long bytes) {
    long address = super.allocate(bytes);
    plain.put(address, bytes);
    return address;
  }

  @Override
  public void free(long address, long bytes) {
    assertThat(plain.remove(address)).as("size of the freed allocation").isEqualTo(bytes);
    Memory.fill(address, bytes, POISON);
    super.free(address, bytes);
  }

  @Override
  public long allocatePages(long bytes) {
    long address = super.allocatePages(bytes);
    for (long at = 0; at < bytes; at += PAGE) {
      pages.add(address + at);
    }
    return address;
  }

  @Override
  public void freePages(long address, long bytes) {
    for (long at = 0; at < bytes; at += PAGE) {
      if (!pages.remove(address + at)) {
        throw new AssertionError("freed a page that is not allocated");
      }
    }
    super.freePages(address, bytes);
  }

  /** What the kernel does for a dead process. */
  void freeAll() {
    plain.forEach(super::free);
    while (!pages.isEmpty()) {
      long start = pages.iterator().next();
      long end = start;
      while (pages.remove(end)) {
        end += PAGE;
      }
      super.freePages(start, end - start);
    }
    plain.clear();
  }
}
