package io.millrace.storage.log;

import io.millrace.stages.Allocator;
import io.millrace.stages.Stock;
import io.millrace.storage.Write;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Batch} in the making, and the writes that wait for it. */
final class BatchBuffer implements AutoCloseable {
  private static final int CAPACITY = 512 << 10;
  private static final int MAX_RECORDS = 4096;

  private final BlockBuffer buffer;
  private final @Nullable Write[] writes = new Write[MAX_RECORDS];
  private final int[] offsets = new int[MAX_RECORDS];
  private int count;
  private int end = Batch.HEADER;

  BatchBuffer(Allocator allocator) {
    buffer = new BlockBuffer(allocator, CAPACITY);
  }

  int count() {
    return count;
  }

  /** The bytes that it will take on disk. */
  int size() {
    return Disk.alignUp(end);
  }

  /** An empty batch takes any record, and grows for one that is large. */
  boolean hasRoom(int length) {
    return count == 0 || (count < MAX_RECORDS && length <= CAPACITY - Batch.RECORD_HEADER - end);
  }

  void add(int type, Write write) {
    int length = write.length();
    int newEnd = end + Batch.RECORD_HEADER + length;
    if (newEnd > CAPACITY) {
      buffer.resize(Math.toIntExact(Stock.roundUp(newEnd)));
    }
    Batch.putRecord(buffer.address() + end, type, write.address(), length);
    writes[count] = write;
    offsets[count++] = end;
    end = newEnd;
  }

  void write(Segment segment, long previousEnd, DiskRequest request) {
    Batch.finish(buffer, end - Batch.HEADER, segment.name.salt(), segment.position(), previousEnd);
    segment.file.write(segment.offset, buffer.address(), size(), request);
  }

  /** Where a record starts within the batch. */
  int offset(int index) {
    return offsets[index];
  }

  /** Hands over a write, and forgets it. */
  Write take(int index) {
    Write write = Objects.requireNonNull(writes[index]);
    writes[index] = null;
    return write;
  }

  void clear() {
    count = 0;
    end = Batch.HEADER;
    if (buffer.capacity() > CAPACITY) {
      buffer.resize(CAPACITY);
    }
  }

  @Override
  public void close() {
    buffer.close();
  }
}
