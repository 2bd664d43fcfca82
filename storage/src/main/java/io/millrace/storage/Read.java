package io.millrace.storage;

import io.millrace.stages.Allocator;
import io.millrace.stages.NativeBuffer;

/**
 * What to read from a store, and how far the read has come. Its owner fills it in, submits it, and
 * leaves it alone until {@link Visitor#finished}; then it can be filled in again, and be submitted
 * to any shard's store.
 */
public final class Read implements AutoCloseable {
  private static final int KEPT_BYTES = 1024;

  private final Visitor visitor;
  private final Slices slices;
  private final NativeBuffer key;
  private final NativeBuffer afterEntry;
  private int table;
  private boolean scan;
  private boolean reversed;
  private long token;
  private long lastToken;

  public Read(Allocator allocator, Visitor visitor) {
    this.visitor = visitor;
    this.slices = new Slices(allocator);
    this.key = new NativeBuffer(allocator, 32);
    this.afterEntry = new NativeBuffer(allocator, 32);
  }

  /** Reads one partition. The caller appends its key to {@link #key} and sets the slices. */
  public void partition(int table, long token, boolean reversed) {
    start(table, false, reversed, token, token);
  }

  /**
   * Reads forwards through the partitions from the first token to the last, both included. A key
   * appended to {@link #key} skips the partitions that have the first token and sort before it.
   */
  public void scan(int table, long firstToken, long lastToken) {
    start(table, true, false, firstToken, lastToken);
  }

  private void start(int table, boolean scan, boolean reversed, long token, long lastToken) {
    this.table = table;
    this.scan = scan;
    this.reversed = reversed;
    this.token = token;
    this.lastToken = lastToken;
    key.reset(KEPT_BYTES);
    afterEntry.reset(KEPT_BYTES);
  }

  public Visitor visitor() {
    return visitor;
  }

  /** Moves a scan on to a token, whose key the caller then appends, if it has one. */
  public void moveTo(long token) {
    this.token = token;
    key.clear();
    afterEntry.clear();
  }

  public int table() {
    return table;
  }

  public boolean isScan() {
    return scan;
  }

  public boolean isReversed() {
    return reversed;
  }

  /** With {@link #key}, the partition to start at. The store moves both as a scan goes on. */
  public long token() {
    return token;
  }

  public NativeBuffer key() {
    return key;
  }

  public long lastToken() {
    return lastToken;
  }

  /**
   * If not empty, an entry key: in the partition of {@link #key}, the read gives the head and then
   * only what lies beyond this key in the read's direction. The store may change it.
   */
  public NativeBuffer afterEntry() {
    return afterEntry;
  }

  /** The same for every partition of a scan. */
  public Slices slices() {
    return slices;
  }

  @Override
  public void close() {
    slices.close();
    key.close();
    afterEntry.close();
  }
}
