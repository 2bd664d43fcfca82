package io.millrace.cluster.chunk;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;

/** A row can grow larger than any one write may be, so it is written back in parts. */
public final class LargeRows {
  public static final int PART_BYTES = 256 << 10;

  private LargeRows() {}

  /**
   * Appends mutations, in the layout of {@link Mutations}, that add up to a head or a row. Each has
   * its marker, deletion and gate, and about {@link #PART_BYTES} of its cells.
   *
   * @param mutation says which partition the row is of
   */
  public static void split(long mutation, long entry, NativeBuffer out) {
    EntryWriter writer = new EntryWriter(out);
    Row row = new Row().wrap(entry);
    Row gate = new Row().wrap(entry);
    boolean gated = gate.isGated() && gate.nextCell() && row.nextCell();
    boolean more = row.nextCell();
    do {
      int start = out.length();
      out.putInt(0);
      out.put(mutation, (int) (Mutation.entries(mutation) - mutation));
      writer.begin(Entry.key(entry), Entry.keyLength(entry));
      writer.copyHeader(row);
      if (gated) {
        writer.copyCell(gate, 0);
      }
      for (int cellsAt = out.length();
          more && out.length() - cellsAt < PART_BYTES;
          more = row.nextCell()) {
        writer.copyCell(row, row.valueLength());
      }
      writer.end();
      Memory.putInt(out.address() + start, out.length() - start - Integer.BYTES);
    } while (more);
  }
}
