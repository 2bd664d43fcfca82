package io.millrace.jmh;

import com.sun.management.OperatingSystemMXBean;
import io.millrace.stages.Allocator;
import io.millrace.stages.Clock;
import io.millrace.stages.Limits;
import io.millrace.stages.Loop;
import io.millrace.stages.Scheduler;
import io.millrace.stages.Transport;
import io.millrace.storage.disk.Disks;
import io.millrace.storage.disk.SystemDisk;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * What the disk benchmarks share: a running loop with a real disk, and a directory under {@code
 * java.io.tmpdir}.
 */
@State(Scope.Thread)
public abstract class DiskShard {
  @Param({"IO_URING", "THREADS"})
  public Disks.Preference kind = Disks.Preference.AUTO;

  final Scheduler scheduler = new Scheduler(Clock.system(), Limits.DEFAULT);
  final Allocator allocator = new Allocator();
  SystemDisk disk;
  Path directory;
  private Loop loop;

  /** What the operations cost. JMH gives each as a rate, like the operations themselves. */
  @State(Scope.Thread)
  @AuxCounters
  public static class Costs {
    /** Of the whole process, with the kernel's ring workers. */
    public long cpuNs;

    public long diskWrites;

    @Setup(Level.Iteration)
    public void reset() {
      cpuNs = 0;
      diskWrites = 0;
    }
  }

  @Setup
  public void start() throws IOException {
    directory = Files.createTempDirectory("millrace");
    // Without a core of its own the loop does not poll, so its CPU time is all work.
    loop =
        new Loop(
            "shard",
            scheduler,
            Transport.best(),
            OptionalInt.empty(),
            Thread.currentThread().getThreadGroup());
    disk = Disks.open(loop, kind);
    loop.start();
    open();
  }

  abstract void open() throws IOException;

  abstract void close();

  <T> T await(Supplier<CompletableFuture<T>> work) {
    return scheduler.call(work).join();
  }

  void measure(Costs costs, Supplier<CompletableFuture<Void>> work) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    costs.cpuNs -= system.getProcessCpuTime();
    costs.diskWrites -= disk.counters().writes();
    await(work);
    costs.cpuNs += system.getProcessCpuTime();
    costs.diskWrites += disk.counters().writes();
  }

  @TearDown
  public void stop() throws IOException {
    close();
    loop.close();
    disk.close();
    delete(directory);
  }

  static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.toList().reversed()) {
        Files.delete(file);
      }
    }
  }
}
