package io.millrace.jmh;

import io.millrace.storage.StorageException;
import io.millrace.storage.Write;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.log.CommitLog;
import io.millrace.storage.log.LogSettings;
import io.millrace.storage.log.Replayed;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Durable appends of 130 bytes, 1,000 in flight, arriving 32 to a turn as they do from sockets. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 2)
public class CommitLogBenchmark extends DiskShard implements CommitLog.Listener, Write {
  private static final int APPENDS = 500_000;
  private static final int IN_FLIGHT = 1000;
  private static final int PER_TURN = 32;
  private static final int BYTES = 130;

  private CommitLog log;
  private BlockBuffer mutation;
  private CompletableFuture<Void> done = new CompletableFuture<>();
  private int unsent;
  private int inFlight;

  @Override
  @Initializer
  void open() {
    mutation = new BlockBuffer(allocator, BYTES);
    LogSettings settings = new LogSettings(32 << 20, 256 << 20);
    log =
        await(
            () -> {
              CommitLog made = new CommitLog(scheduler, disk, allocator, settings, this);
              scheduler.addFlusher(this::send);
              return made.open(directory, Replayed.NOTHING, 0).thenApply(_ -> made);
            });
  }

  @Benchmark
  @OperationsPerInvocation(APPENDS)
  public void append(Costs costs) {
    measure(
        costs,
        () -> {
          log.release(log.position());
          unsent = APPENDS;
          done = new CompletableFuture<>();
          return done;
        });
  }

  private int send() {
    int count = 0;
    for (; count < PER_TURN && unsent > 0 && inFlight < IN_FLIGHT && log.hasRoom(BYTES); count++) {
      log.append(CommitLog.MUTATION, this);
      unsent--;
      inFlight++;
    }
    return count;
  }

  @Override
  public void committed(Write write, long position) {
    write.written(null);
  }

  @Override
  public void failed(Write write, StorageException failure) {
    write.written(failure);
  }

  @Override
  public long address() {
    return mutation.address();
  }

  @Override
  public int length() {
    return BYTES;
  }

  @Override
  public void written(@Nullable StorageException failure) {
    if (failure != null) {
      done.completeExceptionally(failure);
    } else if (--inFlight == 0 && unsent == 0) {
      done.complete(null);
    }
  }

  @Override
  void close() {
    await(log::close);
    mutation.close();
  }
}
