package io.millrace.cluster.replication;

import io.millrace.cluster.chunk.Chunk;
import io.millrace.cluster.chunk.ChunkRequest;
import io.millrace.cluster.chunk.Reconciler;
import io.millrace.cluster.lane.Caller;
import io.millrace.cluster.lane.DataVerb;
import io.millrace.cluster.lane.Lane;
import io.millrace.cluster.lane.Message;
import io.millrace.cluster.lane.Status;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gets one chunk from as many replicas as a level needs. It asks the fewest that will do, one of
 * them for its chunk and the rest for digests, and asks more when one fails, is slow or differs.
 * Reused.
 */
final class Round implements Caller, AutoCloseable {
  private static final int KEPT_BYTES = 1024;

  /** How a round stands. */
  enum State {
    WAITING,
    /** Replicas that it needs are busy: go on shortly. */
    BLOCKED,
    /** Start over shortly, under the catalog of that time. */
    STALE,
    /** Start over with room for {@link #neededBytes}. */
    TOO_BIG,
    FAILED,
    DONE
  }

  final ChunkRequest request = new ChunkRequest();

  private final Site site;
  private final Runnable onAnswer;
  private NativeBuffer[] chunks = {};
  private long[] digests = {};
  private int[] ids = {};
  private @Nullable Replicas replicas;
  private @Nullable Quorum quorum;
  private @Nullable Read read;
  private String reason = "";
  private boolean invalid;
  private int neededBytes;
  private boolean takesDigests;

  // Sets of replicas.
  private long tried;
  private long asked;
  private long askedForChunk;
  private long gaveChunk;
  private long gaveDigest;

  /** Those whose digest is that of a chunk which is here. */
  private long matched;

  private long stale;
  private long failed;

  Round(Site site, Runnable onAnswer) {
    this.site = site;
    this.onAnswer = onAnswer;
  }

  /** Gets ready to ask for what the request says, from the read's position. */
  void begin(Replicas among, Quorum wanted, Read from) {
    replicas = among;
    quorum = wanted;
    read = from;
    if (chunks.length < among.count()) {
      grow(among.count());
    }
    // The chunks of a scan depend on the number of shards, so their digests need not match.
    takesDigests = !from.isScan();
    invalid = false;
    neededBytes = 0;
    tried = askedForChunk = gaveDigest = matched = stale = failed = 0;
  }

  private void grow(int size) {
    int known = chunks.length;
    chunks = Arrays.copyOf(chunks, size);
    digests = new long[size];
    ids = new int[size];
    for (int i = known; i < size; i++) {
      chunks[i] = new NativeBuffer(site.allocator, 192);
    }
  }

  /** Asks whoever must be asked now. */
  State advance() {
    if (invalid || neededBytes > 0) {
      return invalid ? State.FAILED : State.TOO_BIG;
    }
    if (quorum().isMet(gaveChunk | matched)) {
      return State.DONE;
    }
    if (gaveDigest != 0 && (asked & askedForChunk) == 0) {
      forgetDigests();
    }
    for (long hoped = gaveChunk | matched | gaveDigest | asked; !quorum().isMet(hoped); ) {
      long candidates = quorum().shortGroups(hoped) & ~tried;
      int replica = replicas().best(candidates);
      if (replica < 0) {
        return (candidates & replicas().up()) != 0
            ? State.BLOCKED
            : stale != 0 ? State.STALE : State.FAILED;
      }
      ask(replica);
      hoped |= 1L << replica;
    }
    return State.WAITING;
  }

  /** Those that match no chunk are asked again, for their own. */
  private void forgetDigests() {
    tried &= ~gaveDigest;
    gaveDigest = 0;
    takesDigests = false;
  }

  /** Asks one more replica than the level needs, if there is one. */
  void speculate() {
    int replica = replicas().best(quorum().shortGroups(gaveChunk | matched) & ~tried);
    takesDigests = false;
    if (replica >= 0) {
      site.counters.speculations++;
      ask(replica);
    }
  }

  private void ask(int replica) {
    long bit = 1L << replica;
    request.digest = takesDigests && (gaveChunk | (asked & askedForChunk)) != 0;
    tried |= bit;
    asked |= bit;
    askedForChunk |= request.digest ? 0 : bit;
    Lane lane = replicas().lane(replica);
    ids[replica] = lane.begin(DataVerb.FETCH, replicas().catalogVersion, this, replica);
    request.encode(Objects.requireNonNull(read), lane.out());
    lane.end(ids[replica]);
  }

  @Override
  public void answered(int replica, Status status, long body, int length) {
    long bit = 1L << replica;
    asked &= ~bit;
    switch (status) {
      case OK -> {
        chunks[replica].put(body, length);
        gaveChunk |= bit;
      }
      case DIGEST -> {
        digests[replica] = Memory.getLong(body);
        gaveDigest |= bit;
      }
      case TOO_BIG -> neededBytes = Memory.getInt(body);
      case STALE -> stale |= bit;
      case FAILED, INVALID -> {
        failed |= bit;
        invalid = status == Status.INVALID;
        reason = Message.text(body, length);
      }
      case LOST -> stale |= site.isOutdated(replicas().catalogVersion) ? bit : 0;
      case UNSENT -> {}
    }
    matchDigests();
    onAnswer.run();
  }

  private void matchDigests() {
    for (long here = gaveChunk; here != 0 && gaveDigest != 0; here &= here - 1) {
      long digest = Chunk.digest(chunks[Long.numberOfTrailingZeros(here)], site.digestSpace);
      for (long left = gaveDigest; left != 0; left &= left - 1) {
        matched |=
            digests[Long.numberOfTrailingZeros(left)] == digest ? Long.lowestOneBit(left) : 0;
      }
      gaveDigest &= ~matched;
    }
    // While the replica that was asked for the chunk is slow, another must give one.
    if (!takesDigests && gaveDigest != 0) {
      forgetDigests();
    }
  }

  int neededBytes() {
    return neededBytes;
  }

  /** Gives the reconciler the chunks, and returns the length of the longest. */
  int collect(Reconciler reconciler) {
    int longest = 0;
    reconciler.clear();
    for (long left = gaveChunk; left != 0; left &= left - 1) {
      NativeBuffer chunk = chunks[Long.numberOfTrailingZeros(left)];
      reconciler.add(chunk);
      longest = Math.max(longest, chunk.length());
    }
    return longest;
  }

  /** Why the round has not met its level. */
  CqlException error(Consistency level) {
    int received = quorum().received(gaveChunk | matched | gaveDigest);
    if (invalid) {
      return CqlException.invalid(reason);
    }
    site.counters.timeouts += failed == 0 ? 1 : 0;
    site.counters.failures += failed == 0 ? 0 : 1;
    return failed == 0
        ? CqlException.readTimeout(level, received, quorum().required(), gaveChunk != 0)
        : CqlException.readFailure(
            reason,
            level,
            received,
            quorum().required(),
            replicas().reasons(failed),
            gaveChunk != 0);
  }

  /** Drops the chunks, and the answers that are still to come. */
  void end() {
    for (; asked != 0; asked &= asked - 1) {
      int replica = Long.numberOfTrailingZeros(asked);
      replicas().lane(replica).cancel(ids[replica]);
    }
    for (; gaveChunk != 0; gaveChunk &= gaveChunk - 1) {
      chunks[Long.numberOfTrailingZeros(gaveChunk)].reset(KEPT_BYTES);
    }
  }

  private Replicas replicas() {
    return Objects.requireNonNull(replicas);
  }

  private Quorum quorum() {
    return Objects.requireNonNull(quorum);
  }

  @Override
  public void close() {
    Arrays.stream(chunks).forEach(NativeBuffer::close);
  }
}
