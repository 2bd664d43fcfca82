package io.millrace.stages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.invoke.MethodHandle;

/** Anonymous memory mappings. */
final class Pages {
  private static final int READ_WRITE = 0x3;
  private static final int PRIVATE_ANONYMOUS = Libc.LINUX ? 0x22 : 0x1002;
  private static final int MADV_HUGEPAGE = 14;

  private static final MethodHandle MMAP =
      Libc.function(
          "mmap", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
  private static final MethodHandle MUNMAP =
      Libc.function("munmap", JAVA_INT, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle MADVISE =
      Libc.function("madvise", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);

  private Pages() {}

  static long map(long bytes) {
    long address;
    try {
      address = (long) MMAP.invokeExact(0L, bytes, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
      if (address != -1 && Libc.LINUX && bytes >= Allocator.HUGE_PAGE) {
        // Only advice: a kernel without huge pages refuses it, and the memory still works.
        int _ = (int) MADVISE.invokeExact(address, bytes, MADV_HUGEPAGE);
      }
    } catch (Throwable e) {
      throw new IllegalStateException("mmap could not be called", e);
    }
    if (address == -1) {
      throw new OutOfMemoryError("the kernel refused " + bytes + " bytes of native memory");
    }
    return address;
  }

  static void unmap(long address, long bytes) {
    int result;
    try {
      result = (int) MUNMAP.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new IllegalStateException("munmap could not be called", e);
    }
    if (result != 0) {
      throw new IllegalArgumentException("not a mapping: " + Long.toHexString(address));
    }
  }
}
