package io.millrace.jmh;

import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.DiskFile;
import io.millrace.storage.disk.DiskRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Random reads of one block from a 1 GiB file, 64 in flight. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 3, time = 2)
public class DiskReadBenchmark extends DiskShard {
  private static final int READS = 50_000;
  private static final int DEPTH = 64;
  private static final int FILE_BLOCKS = 1 << 18;

  private final SplittableRandom random = new SplittableRandom(1);
  private DiskFile file;
  private BlockBuffer blocks;
  private CompletableFuture<Void> done = new CompletableFuture<>();
  private int unsent;
  private int unfinished;

  @Override
  @Initializer
  void open() throws IOException {
    Path path = directory.resolve("blocks");
    byte[] bytes = new byte[1 << 20];
    random.nextBytes(bytes);
    try (FileChannel out =
        FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      while (out.size() < (long) FILE_BLOCKS * Disk.BLOCK) {
        out.write(ByteBuffer.wrap(bytes));
      }
      out.force(true);
    }
    blocks = new BlockBuffer(allocator, DEPTH * Disk.BLOCK);
    file = await(() -> disk.open(path, Disk.Mode.READ));
  }

  @Benchmark
  @OperationsPerInvocation(READS)
  public void read(Costs costs) {
    measure(
        costs,
        () -> {
          unsent = READS;
          unfinished = READS;
          done = new CompletableFuture<>();
          for (long slot = 0; slot < DEPTH; slot++) {
            new Reader(blocks.address() + slot * Disk.BLOCK).next();
          }
          return done;
        });
  }

  private final class Reader extends DiskRequest {
    private final long block;

    Reader(long block) {
      super(Priority.FOREGROUND);
      this.block = block;
    }

    void next() {
      unsent--;
      file.read(random.nextLong(FILE_BLOCKS) * Disk.BLOCK, block, Disk.BLOCK, this);
    }

    @Override
    protected void onComplete(int bytes, @Nullable DiskException error) {
      if (error != null) {
        done.completeExceptionally(error);
      } else if (--unfinished == 0) {
        done.complete(null);
      } else if (unsent > 0) {
        next();
      }
    }
  }

  @Override
  void close() {
    await(file::close);
    blocks.close();
  }
}
