package io.millrace.storage.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;

/** A test that uses native memory, and fails if any of it is left. */
public abstract class NativeTest {
  protected final Allocator allocator = new Allocator();
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  /** Runs a check for each seed. The property {@code millrace.seeds.factor} multiplies them. */
  protected static void forSeeds(int count, LongConsumer check) {
    for (long seed = 0; seed < count * Long.getLong("millrace.seeds.factor", 1); seed++) {
      try {
        check.accept(seed);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("with seed " + seed, e);
      }
    }
  }

  /** Has the resource closed after the test, before those that were opened earlier. */
  protected final <T extends AutoCloseable> T closeLater(T resource) {
    open.push(resource);
    return resource;
  }

  @AfterEach
  final void nothingLeaks() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
    assertThat(allocator.usedBytes()).as("native bytes left").isZero();
  }
}
