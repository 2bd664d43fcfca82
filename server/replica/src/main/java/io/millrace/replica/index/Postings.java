package io.millrace.replica.index;

/**
 * Each posting says that the row or partition with one of the {@link Keys} has, or once had, a wire
 * value. They are numbered from 0. For one thread at a time.
 */
public final class Postings {
  /** Its offsets here, and its part of the arrays that sort it on its way into a segment. */
  static final int OVERHEAD_BYTES = 64;

  private final ByteStrings keys;
  private final ByteStrings values;

  public Postings() {
    this(new ByteStrings(), new ByteStrings());
  }

  private Postings(ByteStrings keys, ByteStrings values) {
    this.keys = keys;
    this.values = values;
  }

  /** A copy in the order of the keys. */
  public Postings sorted() {
    int[] order = keys.order();
    return new Postings(keys.inOrder(order), values.inOrder(order));
  }

  public void add(byte[] key, byte[] value) {
    keys.add(key);
    values.add(value);
  }

  public void add(Postings other, int number) {
    keys.add(other.keys, number);
    values.add(other.values, number);
  }

  /** All of both, in one of the two. */
  Postings join(Postings other) {
    if (size() == 0) {
      return other;
    }
    for (int i = 0; i < other.size(); i++) {
      add(other, i);
    }
    return this;
  }

  public int size() {
    return keys.size();
  }

  public ByteStrings keys() {
    return keys;
  }

  public ByteStrings values() {
    return values;
  }

  /** About what they take of the heap on their way into the index's files, if they share no key. */
  long heapBytes() {
    return (long) OVERHEAD_BYTES * size() + keys.totalBytes() + values.totalBytes();
  }
}
