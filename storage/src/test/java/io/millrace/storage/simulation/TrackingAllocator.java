package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import java.util.HashMap;
import java.util.Map;

/** Knows every allocation, to catch a bad free and to clear up after a simulated crash. */
final class TrackingAllocator extends Allocator {
  private static final int POISON = 0xA5;

  private final Map<Long, Long> plain = new HashMap<>();
  private final Map<Long, Long> pages = new HashMap<>();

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
    pages.put(address, bytes);
    return address;
  }

  @Override
  public void freePages(long address, long bytes) {
    assertThat(pages.remove(address)).as("size of the freed pages").isEqualTo(bytes);
    super.freePages(address, bytes);
  }

  /** What the kernel does for a dead process. */
  void freeAll() {
    plain.forEach(super::free);
    pages.forEach(super::freePages);
    plain.clear();
    pages.clear();
  }
}
