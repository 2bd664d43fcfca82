package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A loop for a test, which fails the test if the loop crashed. */
final class RunningLoop implements AutoCloseable {
  final Scheduler scheduler = new Scheduler(Clock.system(), Limits.DEFAULT);
  final CompletableFuture<Throwable> crash = new CompletableFuture<>();
  final Loop loop;

  RunningLoop(Transport transport, OptionalInt core) {
    assumeTrue(transport.isAvailable());
    loop = new Loop("test-loop", scheduler, transport, core, (_, e) -> crash.complete(e));
  }

  RunningLoop(Transport transport) {
    this(transport, OptionalInt.empty());
  }

  RunningLoop start() {
    loop.start();
    return this;
  }

  <T> T call(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, scheduler).orTimeout(30, TimeUnit.SECONDS).join();
  }

  @Override
  public void close() {
    loop.close();
    assertThat(crash).isNotDone();
  }
}
