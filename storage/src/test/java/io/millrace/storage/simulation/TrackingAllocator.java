package io.millrace.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.disk.Disk;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Knows every allocation, to catch a bad free and to clear up after a simulated crash. */
final class TrackingAllocator extends Allocator {
  private static final int POISON = 0xA5;

  private final Map<Long, Long> plain = new HashMap<>();

  /** The end of each mapping, by its start. Any part of one may be freed. */
  private final TreeMap<Long, Long> mappings = new TreeMap<>();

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
    mappings.put(address, address + Disk.alignUp(bytes));
    return address;
  }

  @Override
  public void freePages(long address, long bytes) {
    long end = address + Disk.alignUp(bytes);
    for (long at = address; at < end; ) {
      Map.Entry<Long, Long> mapping = mappings.floorEntry(at);
      if (mapping == null || mapping.getValue() <= at) {
        throw new AssertionError("freed a page that is not allocated");
      }
      mappings.remove(mapping.getKey());
      if (mapping.getKey() < at) {
        mappings.put(mapping.getKey(), at);
      }
      at = mapping.getValue();
      if (at > end) {
        mappings.put(end, at);
      }
    }
    super.freePages(address, bytes);
  }

  /** What the kernel does for a dead process. */
  void freeAll() {
    plain.forEach(super::free);
    mappings.forEach((start, end) -> super.freePages(start, end - start));
    plain.clear();
    mappings.clear();
  }
}
