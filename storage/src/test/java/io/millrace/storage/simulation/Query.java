package io.millrace.storage.simulation;

import io.millrace.storage.Read;
import io.millrace.storage.row.Entry;
import java.util.List;

/**
 * What a read asks for.
 *
 * @param first the partition of a point read, or where a scan starts
 * @param slices first and last rows, both included, in pairs; empty for all rows
 * @param rowsPerPartition after this many the rest of a partition is skipped
 */
record Query(
    int table,
    boolean scan,
    Key first,
    long lastToken,
    boolean reversed,
    List<Integer> slices,
    int rowsPerPartition) {
  static Query partition(int table, Key key) {
    return new Query(table, false, key, key.token(), false, List.of(), Integer.MAX_VALUE);
  }

  static Query all(int table) {
    Key least = new Key(Long.MIN_VALUE, 0);
    return new Query(table, true, least, Long.MAX_VALUE, false, List.of(), Integer.MAX_VALUE);
  }

  boolean wants(Key key) {
    return scan ? key.compareTo(first) >= 0 && key.token() <= lastToken : key.equals(first);
  }

  boolean wants(int row) {
    for (int i = 0; i < slices.size(); i += 2) {
      if (row >= slices.get(i) && row <= slices.get(i + 1)) {
        return true;
      }
    }
    return row == Change.STATIC || slices.isEmpty();
  }

  void fill(Read read) {
    if (scan) {
      read.scan(table, first.token(), lastToken);
    } else {
      read.partition(table, first.token(), reversed);
    }
    read.key().put(first.bytes(), 0, Integer.BYTES);
    for (int i = 0; i < slices.size(); i++) {
      long bound = read.slices().addBound(Change.ROW_KEY_BYTES);
      Change.putRowKey(bound, slices.get(i), i % 2 == 0 ? Entry.BEFORE : Entry.AFTER);
    }
    if (slices.isEmpty()) {
      read.slices().setAll();
    }
  }
}
