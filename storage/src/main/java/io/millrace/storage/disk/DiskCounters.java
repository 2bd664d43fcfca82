package io.millrace.storage.disk;

/** A disk's totals since the start. Its shard bumps them; any thread may read them. */
public final class DiskCounters {
  private long reads;
  private long readBytes;
  private long writes;
  private long writtenBytes;
  private long syncs;
  private long errors;

  void record(DiskRequest.Operation operation, int bytes, boolean failed) {
    switch (operation) {
      case READ -> {
        reads++;
        readBytes += bytes;
      }
      case WRITE -> {
        writes++;
        writtenBytes += bytes;
      }
      case SYNC -> syncs++;
    }
    errors += failed ? 1 : 0;
  }

  public long reads() {
    return reads;
  }

  public long readBytes() {
    return readBytes;
  }

  public long writes() {
    return writes;
  }

  public long writtenBytes() {
    return writtenBytes;
  }

  public long syncs() {
    return syncs;
  }

  public long errors() {
    return errors;
  }
}
