package io.millrace.cluster.repair.walk;

import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Store;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One of this node's {@code count} shards. Any thread may call; futures complete on the shard. */
public record LocalShard(
    int index, int count, Store store, Scheduler scheduler, Allocator allocator) {
  private static final long RETRY_NS = 1_000_000;

  /** Mutations, each after its length as an i32, and where the next page starts if there is one. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Page(byte[] mutations, @Nullable Mark next) {}

  /** Adds about so many stored bytes to a digest, and gives where to go on. */
  public CompletableFuture<Optional<Mark>> digest(
      Stretch stretch, Moment moment, Mark from, int bytes, Digest digest) {
    return scheduler.call(
        () -> new Walk(allocator, stretch, from, bytes, new Digester(digest, moment)).start(this));
  }

  /** Copies what the stretch has of about so many stored bytes. */
  public CompletableFuture<Page> read(Stretch stretch, Mark from, int bytes) {
    return scheduler.call(
        () -> {
          PageBuilder page = new PageBuilder(allocator, stretch.table());
          return new Walk(allocator, stretch, from, bytes, page)
              .start(this)
              .thenApply(next -> new Page(page.finish(), next.orElse(null)))
              .whenComplete((_, _) -> page.close());
        });
  }

  /** Durably writes those of a page's mutations that belong to this shard. */
  public CompletableFuture<Void> write(byte[] mutations) {
    return scheduler.call(() -> new PageWrite(this, mutations).start());
  }

  void later(Runnable action) {
    scheduler.schedule(RETRY_NS, action);
  }
}
