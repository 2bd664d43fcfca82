package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Row;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a file that is read only once a merge comes near the file's {@link KeySpan}.
 * Until then the cursor shows a fence: a bound just outside the span that deletes nothing, which
 * the merge drops when it gets there. Reusable.
 */
public final class FencedCursor extends Cursor implements AutoCloseable {
  private static final int KEY_BYTES = 2 * Long.BYTES;

  private enum State {
    BEFORE_PARTITION,
    BEFORE_FENCE,
    AT_FENCE,
    /** The span lies behind, or the partition turned out not to be in the file. */
    ENDED,
    READING
  }

  private final NativeBuffer fences;
  private final EntryWriter writer;
  private @Nullable Cursor file;
  private State state = State.ENDED;
  private boolean reversed;
  private boolean entered;
  private boolean absent;
  private long lower;
  private long upper;

  public FencedCursor(Allocator allocator) {
    fences = new NativeBuffer(allocator, 128);
    writer = new EntryWriter(fences);
  }

  /** Stands in for a cursor that was opened on this partition. Its file has no heads. */
  public void open(Cursor point, KeySpan span, long token, long key, int keyLength) {
    this.file = point;
    this.token = token;
    this.key = key;
    this.keyLength = keyLength;
    maxTimestamp = point.maxTimestamp();
    state = State.BEFORE_PARTITION;
    reversed = false;
    entered = false;
    absent = false;
    fences.clear();
    // Less its padding the least is a prefix of a key, and zeroing its last byte puts it no later.
    long low = span.leastLow();
    int zeros = Long.numberOfTrailingZeros(low == 0 ? span.leastHigh() : low) / Byte.SIZE;
    addFence(span.leastHigh(), low, (low == 0 ? Long.BYTES : KEY_BYTES) - zeros - 1);
    int upperAt = fences.length();
    long next = span.greatestLow() + 1;
    addFence(span.greatestHigh() + (next == 0 ? 1 : 0), next, KEY_BYTES);
    lower = fences.address();
    upper = lower + upperAt;
  }

  private void addFence(long high, long low, int length) {
    long at = writer.begin(length + 1);
    for (int i = 0; i < length; i++) {
      long word = i < Long.BYTES ? high : low;
      Memory.putByte(at + i, (int) (word >>> (Long.SIZE - Byte.SIZE * (i % Long.BYTES + 1))));
    }
    Memory.putByte(at + length, Entry.BEFORE);
    writer.bound(Row.NO_TIMESTAMP, 0, Row.NO_TIMESTAMP, 0);
    writer.end();
  }

  @Override
  public Step nextPartition() {
    boolean first = state == State.BEFORE_PARTITION;
    state = first ? State.BEFORE_FENCE : State.ENDED;
    return first ? Step.FOUND : Step.END;
  }

  @Override
  public Step seek(long target, int targetLength, boolean backwards) {
    reversed = backwards;
    openTimestamp = Row.NO_TIMESTAMP;
    boolean below = Entry.compare(lower, target, targetLength) > 0;
    if (below || Entry.compare(upper, target, targetLength) < 0) {
      state = below == backwards ? State.ENDED : State.BEFORE_FENCE;
      return Step.FOUND;
    }
    if (!enterAt(target, targetLength)) {
      return Step.BLOCKED;
    }
    if (state == State.READING) {
      openTimestamp = file().openTimestamp();
      openDeletedAtSeconds = file().openDeletedAtSeconds();
    }
    return Step.FOUND;
  }

  @Override
  public Step nextEntry() {
    if (state == State.BEFORE_FENCE) {
      state = State.AT_FENCE;
      entry = reversed ? upper : lower;
      return Step.FOUND;
    }
    if (state == State.AT_FENCE && !passFence()) {
      return Step.BLOCKED;
    }
    if (state != State.READING) {
      return Step.END;
    }
    Step step = file().nextEntry();
    entry = file().entry();
    return step;
  }

  /** A bound of the file may equal the lower fence, so going forwards starts before that. */
  private boolean passFence() {
    if (reversed) {
      return enterAt(Entry.key(upper), Entry.keyLength(upper));
    }
    return enterAt(Entry.key(lower) + Entry.keyLength(lower) - 1, 1); // The byte Entry.BEFORE.
  }

  /** Returns false if it must wait for a block. */
  private boolean enterAt(long target, int targetLength) {
    if (!entered) {
      Step step = file().nextPartition();
      if (step == Step.BLOCKED) {
        return false;
      }
      entered = true;
      absent = step == Step.END;
    }
    if (!absent && file().seek(target, targetLength, reversed) == Step.BLOCKED) {
      return false;
    }
    state = absent ? State.ENDED : State.READING;
    return true;
  }

  private Cursor file() {
    return Objects.requireNonNull(file);
  }

  @Override
  public void close() {
    fences.close();
  }
}
