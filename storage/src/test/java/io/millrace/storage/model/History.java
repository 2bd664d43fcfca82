package io.millrace.storage.model;

import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that was written to one partition, and by brute force what it comes to. */
final class History {
  private record Range(String start, String end, Deletion deletion) {}

  private final Map<String, List<Cells>> versions = new HashMap<>();
  private final List<Range> ranges = new ArrayList<>();
  private final TreeSet<String> keys = new TreeSet<>();

  /** Null while it is out of date. */
  private List<Item> outcome;

  void add(List<Item> items) {
    outcome = null;
    Edge open = null;
    for (Item item : items) {
      keys.add(item.key());
      switch (item) {
        case Cells row -> versions.computeIfAbsent(row.key(), _ -> new ArrayList<>()).add(row);
        case Edge edge -> {
          if (open != null) {
            ranges.add(new Range(open.key(), edge.key(), open.after()));
          }
          open = edge;
        }
      }
    }
  }

  List<Item> outcome() {
    if (outcome == null) {
      Deletion whole = deletionOf("");
      outcome = keys.stream().flatMap(key -> itemAt(key, whole).stream()).toList();
    }
    return outcome;
  }

  private Optional<Item> itemAt(String key, Deletion whole) {
    Deletion before = Deletion.NONE;
    Deletion after = Deletion.NONE;
    for (Range range : ranges) {
      int fromStart = key.compareTo(range.start);
      int fromEnd = key.compareTo(range.end);
      if (!whole.covers(range.deletion.timestamp())) {
        before = fromStart > 0 && fromEnd <= 0 ? before.max(range.deletion) : before;
        after = fromStart >= 0 && fromEnd < 0 ? after.max(range.deletion) : after;
      }
    }
    if (versions.containsKey(key)) {
      return rowAt(key, key.isEmpty() ? Deletion.NONE : whole.max(before));
    }
    return before.equals(after) ? Optional.empty() : Optional.of(new Edge(key, before, after));
  }

  private Deletion deletionOf(String key) {
    return versions.getOrDefault(key, List.of()).stream()
        .map(Cells::deletion)
        .reduce(Deletion.NONE, Deletion::max);
  }

  private Optional<Item> rowAt(String key, Deletion covering) {
    Deletion own = covering.covers(deletionOf(key).timestamp()) ? Deletion.NONE : deletionOf(key);
    TreeMap<Cell, Cell> winners = new TreeMap<>(Cell.POSITION);
    for (Cells version : versions.get(key)) {
      for (Cell cell : version.cells()) {
        winners.merge(cell, cell, (a, b) -> Cell.PRECEDENCE.compare(a, b) >= 0 ? a : b);
      }
    }
    List<Cell> cells = new ArrayList<>();
    for (Cell cell : winners.values()) {
      Cell whole = cell.path().isEmpty() ? null : winners.get(Cell.of(cell.column(), "", 0, ""));
      boolean cleared = whole != null && whole.tombstone() && cell.timestamp() <= whole.timestamp();
      if (!cleared && !covering.max(own).covers(cell.timestamp())) {
        cells.add(cell);
      }
    }
    return cells.isEmpty() && own.equals(Deletion.NONE)
        ? Optional.empty()
        : Optional.of(new Cells(key, own, versions.get(key).getFirst().exactKey(), cells));
  }
}
