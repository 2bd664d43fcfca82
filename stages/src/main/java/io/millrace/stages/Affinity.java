package io.millrace.stages;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** Which cores the calling thread may run on. */
public final class Affinity {
  private static final int MASK_WORDS = 64;

  private Affinity() {}

  /** The cores that this thread may use, in order; none where the system does not say. */
  public static int[] allowedCores() {
    long[] mask = new long[MASK_WORDS];
    return Libc.LINUX && call("sched_getaffinity", mask)
        ? BitSet.valueOf(mask).stream().toArray()
        : new int[0];
  }

  /** Keeps this thread, and any thread that it starts, on one core. Returns whether it worked. */
  static boolean pin(int core) {
    long[] mask = new long[MASK_WORDS];
    mask[core / Long.SIZE] = 1L << core;
    return call("sched_setaffinity", mask);
  }

  private static boolean call(String function, long[] mask) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bits = arena.allocateFrom(JAVA_LONG, mask);
      int result =
          (int)
              Libc.function(function, JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS)
                  .invokeExact(0, bits.byteSize(), bits);
      MemorySegment.ofArray(mask).copyFrom(bits);
      return result == 0;
    } catch (Throwable e) {
      throw new IllegalStateException(function + " could not be called", e);
    }
  }
}
