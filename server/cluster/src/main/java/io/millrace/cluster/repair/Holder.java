package io.millrace.cluster.repair;

import io.millrace.catalog.FieldReader;
import io.millrace.catalog.FieldWriter;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Table;
import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.peer.Verb;
import io.millrace.cluster.repair.walk.Digest;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.cluster.repair.walk.Mark;
import io.millrace.cluster.repair.walk.Moment;
import io.millrace.cluster.repair.walk.Stretch;
import io.millrace.storage.Estimate;
import io.millrace.storage.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/**
 * Answers the calls of {@link Remote} from this node's stores. Each call is short and leaves no
 * state, so either side may die between two. Each names its epoch, and is refused in any other.
 */
final class Holder {
  private static final int STEP_BYTES = 1 << 20;
  private static final long CALL_NS = TimeUnit.SECONDS.toNanos(1);

  private final RepairHost host;
  private final Placements placements;
  private final Coverage coverage;
  private final RepairCounters counters;
  private final Pace background;
  private final Pace urgent;
  private final ReadWriteLock writing = new ReentrantReadWriteLock();
  private final long startId = ThreadLocalRandom.current().nextLong();

  Holder(
      RepairHost host,
      Placements placements,
      Coverage coverage,
      RepairSettings settings,
      RepairCounters counters) {
    this.host = host;
    this.placements = placements;
    this.coverage = coverage;
    this.counters = counters;
    background = new Pace(settings.backgroundPercent());
    urgent = new Pace(settings.urgentPercent());
  }

  private interface Answer {
    void give(long epoch, FieldReader in, FieldWriter out) throws IOException, InterruptedException;
  }

  void serve(PeerCalls calls) {
    Map.<Verb, Answer>of(
            Remote.SURVEY,
            this::survey,
            Remote.DIGEST,
            this::digest,
            Remote.READ,
            this::read,
            Remote.WRITE,
            (epoch, in, _) -> write(epoch, in.bytes()),
            Remote.COVER,
            (_, in, _) -> coverage.raise(in.text(), Ledger.read(in)),
            Remote.SETTLE,
            (_, _, _) -> coverage.settle())
        .forEach(
            (verb, answer) ->
                calls.serve(
                    verb,
                    (_, request) -> {
                      FieldReader in = new FieldReader(request);
                      FieldWriter out = new FieldWriter();
                      answer.give(in.i64(), in, out);
                      return out.toBytes();
                    }));
  }

  private void survey(long epoch, FieldReader in, FieldWriter out) {
    long seconds = Instant.now().getEpochSecond();
    Placement placement = placements.at(epoch);
    Keyspace keyspace = placement.catalog().existingKeyspace(in.text());
    double share = Placement.share(placement.owned(keyspace), owned -> owned != 0);
    Map<Integer, Survey.Holding> tables = new HashMap<>();
    holdings(keyspace)
        .forEach(
            (table, held) ->
                tables.put(
                    table,
                    new Survey.Holding(
                        (long) ((double) held.ringBytes() / share), startId + held.version())));
    new Survey(seconds, tables, coverage.get(keyspace.name())).write(out);
  }

  /** The tables that hold anything, with their bytes here and their counts of writes. */
  Map<Integer, Survey.Holding> holdings(Keyspace keyspace) {
    Map<Integer, Survey.Holding> sums = new HashMap<>();
    for (Map<Integer, Survey.Holding> part :
        host.onEveryShard(
            shard ->
                shard
                    .scheduler()
                    .call(
                        () ->
                            CompletableFuture.completedFuture(
                                holdings(shard.store(), keyspace))))) {
      part.forEach(
          (table, held) ->
              sums.merge(
                  table,
                  held,
                  (a, b) ->
                      new Survey.Holding(
                          a.ringBytes() + b.ringBytes(), a.version() + b.version())));
    }
    return sums;
  }

  private static Map<Integer, Survey.Holding> holdings(Store store, Keyspace keyspace) {
    Map<Integer, Survey.Holding> tables = new HashMap<>();
    for (Table table : keyspace.tables().values()) {
      Estimate size = store.estimate(table.id());
      long bytes = size.diskBytes() + size.unflushedBytes();
      long changes = store.changes(table.id());
      if (bytes > 0 || changes > 0) {
        tables.put(table.id(), new Survey.Holding(bytes, changes));
      }
    }
    return tables;
  }

  private void digest(long epoch, FieldReader in, FieldWriter out) throws InterruptedException {
    Pace pace = in.flag() ? urgent : background;
    Stretch stretch = Stretch.read(in);
    Bookmark at = start(in, stretch);
    Moment moment = new Moment(in.i64(), in.i64());
    Digest digest = new Digest(stretch.sieve().buckets());
    long startNs = System.nanoTime();
    do {
      Mark from = at.mark();
      Optional<Mark> next =
          step(pace, at, shard -> shard.digest(stretch, moment, from, STEP_BYTES, digest));
      at = at.next(next.orElse(null), stretch.span());
    } while (at != null && System.nanoTime() - startNs < CALL_NS);
    placements.at(epoch);
    digest.write(Bookmark.write(at, out));
  }

  private void read(long epoch, FieldReader in, FieldWriter out) throws InterruptedException {
    Pace pace = in.flag() ? urgent : background;
    Stretch stretch = Stretch.read(in);
    Bookmark at = start(in, stretch);
    LocalShard.Page page;
    long startNs = System.nanoTime();
    do {
      Mark from = at.mark();
      page = step(pace, at, shard -> shard.read(stretch, from, STEP_BYTES));
      at = at.next(page.next(), stretch.span());
    } while (at != null && page.mutations().length == 0 && System.nanoTime() - startNs < CALL_NS);
    // Afterwards, so that nothing leaves which a cleanup may have begun to take apart.
    placements.at(epoch);
    Bookmark.write(at, out).bytes(page.mutations());
  }

  private Bookmark start(FieldReader in, Stretch stretch) {
    Bookmark given = Bookmark.read(in);
    int shards = host.shards().size();
    if (given != null && given.shards() != shards) {
      throw PeerException.failed("the node has restarted with another number of shards");
    }
    return given == null ? new Bookmark(0, shards, Mark.startOf(stretch.span())) : given;
  }

  private <T> T step(Pace pace, Bookmark at, Function<LocalShard, CompletableFuture<T>> work)
      throws InterruptedException {
    counters.steps.increment();
    return pace.step(() -> host.await(work.apply(host.shards().get(at.shard()))));
  }

  private void write(long epoch, byte[] mutations) {
    Lock shared = writing.readLock();
    shared.lock();
    try {
      placements.at(epoch);
      host.onEveryShard(shard -> shard.write(mutations));
    } finally {
      shared.unlock();
    }
  }

  /** Returns when nothing that was sent in an older epoch can still be written. */
  void awaitOlderWrites() throws InterruptedException {
    writing.writeLock().lockInterruptibly();
    writing.writeLock().unlock();
  }
}
