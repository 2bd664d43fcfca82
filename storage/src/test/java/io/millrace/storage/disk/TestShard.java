package io.millrace.storage.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import io.millrace.stages.Clock;
import io.millrace.stages.Limits;
import io.millrace.stages.Loop;
import io.millrace.stages.ManualClock;
import io.millrace.stages.Scheduler;
import io.millrace.stages.Transport;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scheduler and a disk of any kind, driven from a test's thread. */
public final class TestShard implements AutoCloseable {
  public final Scheduler scheduler;
  public final Disk disk;
  public final Allocator allocator = new Allocator();
  final CompletableFuture<Throwable> crash = new CompletableFuture<>();
  private final ManualClock clock = new ManualClock(0, 1000);
  private final @Nullable Loop loop;

  public TestShard(SimulatedFileSystem files) {
    scheduler = new Scheduler(clock, Limits.DEFAULT);
    disk = files.attach(scheduler);
    loop = null;
  }

  public TestShard(Transport transport, Disks.Preference preference) {
    scheduler = new Scheduler(Clock.system(), Limits.DEFAULT);
    loop = new Loop("test", scheduler, transport, OptionalInt.empty(), (_, e) -> crash.complete(e));
    disk = Disks.open(loop, preference);
    loop.start();
  }

  /** Starts work on the shard and waits for it. A failure is thrown as it is. */
  public <T> T await(Supplier<CompletableFuture<T>> work) {
    CompletableFuture<T> result = scheduler.call(work);
    if (loop == null) {
      while (!result.isDone()) {
        assertThat(scheduler.turn()).as("work on the way to the result").isPositive();
      }
    }
    try {
      return result.orTimeout(60, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Lets simulated time pass, and turns until there is nothing to do. */
  public void settle(long elapsedNs) {
    clock.advance(elapsedNs);
    int work;
    do {
      work = scheduler.turn();
    } while (work > 0);
  }

  @Override
  public void close() {
    if (loop != null) {
      loop.close();
      ((SystemDisk) disk).close();
    }
    assertThat(allocator.usedBytes()).as("leaked native bytes").isZero();
  }
}
