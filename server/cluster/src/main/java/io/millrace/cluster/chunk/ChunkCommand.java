package io.millrace.cluster.chunk;

import io.millrace.replica.Command;
import io.millrace.replica.Replica;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import io.millrace.storage.Sharding;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts one {@link Chunk} from one shard's store. Reused. */
public final class ChunkCommand extends Command implements Visitor, AutoCloseable {
  private static final int KEPT_BYTES = 2048;

  /** A scan that finds nothing in its slices still reports how far it has come, this often. */
  private static final int MAX_PARTITIONS = 16_384;

  private static final int LEAST_SHARE_ROWS = 16;

  private final ChunkRequest request = new ChunkRequest();
  private final Read read;
  private final NativeBuffer out;
  private final NativeBuffer scratch;
  private final EntryRun run;
  private final Row row = new Row();
  private int scanShard;

  /** The chunk ends at this size, but may take all that the request allows for its first row. */
  private int shareBytes;

  private int neededBytes;
  private int rowsLeft;
  private int partitions;
  private int partitionRows;
  private int partitionAt;
  private boolean inPartition;

  /** Whether the partition has given a row or a bound, so that a cut would be progress. */
  private boolean advanced;

  public ChunkCommand(Allocator allocator, Consumer<Command> listener) {
    super(listener);
    read = new Read(allocator, this);
    out = new NativeBuffer(allocator, 256);
    scratch = new NativeBuffer(allocator, 32);
    run = new EntryRun(out, scratch);
  }

  /** Takes a {@link ChunkRequest}, which in a scan it shares with the node's other shards. */
  public void set(long encoded, int length, int shard, int shares) {
    request.decode(encoded, length, read);
    scanShard = shard;
    shareBytes = share(request.bytes, shares);
    rowsLeft = Math.min(request.rows, Math.max(LEAST_SHARE_ROWS, share(request.rows, shares)));
    neededBytes = 0;
    partitions = 0;
    inPartition = false;
    out.clear();
    Chunk.begin(out);
  }

  /** Twice an even share, because the first shard to run out ends the chunk of all. */
  private static int share(int whole, int shares) {
    return (int) Math.min(whole, 2L * whole / shares);
  }

  public ChunkRequest request() {
    return request;
  }

  public NativeBuffer chunk() {
    return out;
  }

  /** If not 0, there is no chunk, and it would take this much to make any progress. */
  public int neededBytes() {
    return neededBytes;
  }

  /** Gives back the memory that a large chunk took. */
  public void reset() {
    out.reset(KEPT_BYTES);
    scratch.reset(KEPT_BYTES);
    if (!read.slices().isAll()) {
      read.slices().clear();
    }
  }

  @Override
  public int shard(int shardCount) {
    return read.isScan() ? scanShard : Sharding.shardOf(read.token(), shardCount);
  }

  @Override
  protected boolean start(Replica replica) {
    return replica.tryRead(read);
  }

  @Override
  public void startPartition(long token, long key, int keyLength) {
    partitionAt = out.length();
    out.putInt(0);
    Mutation.begin(out, read.table(), token, key, keyLength);
    run.begin(read.isReversed());
    inPartition = true;
    advanced = false;
    partitionRows = 0;
  }

  @Override
  public Keep keep(Row cell) {
    if (cell.column() >= Long.SIZE || (request.unreadColumns >>> cell.column() & 1) == 0) {
      return Keep.CELL;
    }
    return cell.isLive(request.nowSeconds)
        ? Keep.STAND_IN
        : cell.deletesColumn() ? Keep.CELL : Keep.NOTHING;
  }

  @Override
  public void enterSlice(long key, int keyLength, long deletionTimestamp, long deletedAtSeconds) {
    run.deletionBeyond(key, keyLength, deletionTimestamp, deletedAtSeconds);
  }

  @Override
  public void leaveSlice(long key, int keyLength) {
    run.deletionBeyond(key, keyLength, Row.NO_TIMESTAMP, 0);
  }

  @Override
  public Next entry(long entry) {
    int length = out.length() + Entry.length(entry);
    if (length > shareBytes) {
      if (advanced) {
        finishPartition(true);
        return stop();
      }
      if (partitionAt > Chunk.HEADER) {
        out.truncate(partitionAt);
        return stop();
      }
      if (length > request.bytes) {
        neededBytes = length;
        return Next.STOP;
      }
    }
    run.add(entry);
    advanced = !Entry.isHead(entry);
    if (Entry.isRow(entry) && isLive(entry)) {
      rowsLeft--;
      if (rowsLeft == 0 || ++partitionRows == request.partitionRows) {
        finishPartition(true);
        return rowsLeft == 0 ? stop() : Next.SKIP_PARTITION;
      }
    }
    return Next.CONTINUE;
  }

  private boolean isLive(long entry) {
    if (!Row.deletesOrExpires(entry) || row.wrap(entry).hasLiveMarker(request.nowSeconds)) {
      return true;
    }
    while (row.nextCell()) {
      if (row.isLive(request.nowSeconds)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Next endPartition() {
    boolean last = ++partitions == MAX_PARTITIONS;
    if (inPartition) {
      long mutation = out.address() + partitionAt + Integer.BYTES;
      if (!last && Mutation.entries(mutation) == out.address() + out.length()) {
        out.truncate(partitionAt);
      } else {
        finishPartition(false);
      }
    }
    return last ? stop() : Next.CONTINUE;
  }

  private void finishPartition(boolean cut) {
    inPartition = false;
    // Ending the run leaves this key as it is.
    int cutLength = cut ? run.reached().length() : 0;
    run.end();
    Memory.putInt(out.address() + partitionAt, out.length() - partitionAt - Integer.BYTES);
    out.putInt(cutLength);
    out.put(scratch.address(), cutLength);
  }

  private Next stop() {
    Chunk.setMore(out);
    return Next.STOP;
  }

  @Override
  public void finished(@Nullable StorageException failure) {
    fail(failure);
    finish();
  }

  /** Makes one chunk, of about the size that was asked for, of those of all shards. */
  public static void interleave(List<ChunkCommand> shards, NativeBuffer out) {
    List<Chunk> chunks =
        shards.stream()
            .map(each -> new Chunk().wrap(each.out.address(), each.out.length()))
            .toList();
    Chunk.begin(out);
    while (true) {
      Chunk first = null;
      for (Chunk chunk : chunks) {
        if (chunk.hasPartition() && (first == null || chunk.comparePartition(first) < 0)) {
          first = chunk;
        }
      }
      if (first == null) {
        return;
      }
      int length = first.partitionLength();
      if (out.length() > Chunk.HEADER && out.length() + length > shards.getFirst().request.bytes) {
        break;
      }
      out.put(first.partition(), length);
      first.next();
      if (first.hasMore() && !first.hasPartition()) {
        break;
      }
    }
    Chunk.setMore(out);
  }

  @Override
  public void close() {
    read.close();
    out.close();
    scratch.close();
  }
}
