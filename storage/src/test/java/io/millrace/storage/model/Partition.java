package io.millrace.storage.model;

import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import java.util.ArrayList;
import java.util.List;

/** A partition or a mutation as a value: its entries in key order, the head first. */
public record Partition(Key key, List<Item> items) {
  public static Partition of(Key key, Item... items) {
    return new Partition(key, List.of(items));
  }

  /** What a query sees: live cells and markers only, which no purge may change. */
  public Partition live(long nowSeconds) {
    List<Item> live = new ArrayList<>();
    for (Item item : items) {
      if (item instanceof Cells row) {
        List<Cell> cells = row.cells().stream().filter(cell -> cell.isLive(nowSeconds)).toList();
        if (!cells.isEmpty()) {
          live.add(new Cells(row.key(), Deletion.NONE, row.exactKey(), cells));
        }
      }
    }
    return new Partition(key, live);
  }

  /** The rows and bounds strictly beyond a key, in the order in which a cursor gives them. */
  public List<Item> beyond(String target, boolean reversed) {
    return (reversed ? items.reversed() : items)
        .stream()
            .filter(item -> !item.key().isEmpty())
            .filter(item -> Integer.signum(item.key().compareTo(target)) == (reversed ? -1 : 1))
            .toList();
  }

  /** The range deletion in force just beyond a key. */
  public Deletion openBeyond(String target, boolean reversed) {
    for (Item item : beyond(target, reversed)) {
      if (item instanceof Edge edge) {
        return reversed ? edge.after() : edge.before();
      }
    }
    return Deletion.NONE;
  }
}
