package io.millrace.node;

import io.millrace.catalog.Table;
import java.util.ArrayList;
import java.util.List;

/** The work on a node's tables that an operator asks for. Any thread but a shard's may call. */
public final class Maintenance {
  private final SlowPaths slowPaths;

  Maintenance(SlowPaths slowPaths) {
    this.slowPaths = slowPaths;
  }

  /** Writes the tables' memtables to files. */
  public void flush(List<Table> tables) {
    tables.forEach(table -> slowPaths.onEveryShard(shard -> shard.store().flush(table.id())));
  }

  /** Merges each table's files. */
  public void compact(List<Table> tables) {
    tables.forEach(table -> slowPaths.onEveryShard(shard -> shard.store().compact(table.id())));
    tables.forEach(slowPaths.indexes()::sweep);
  }

  /** Checks every checksum of the tables' files, and lists the faults. */
  public List<String> verify(List<Table> tables) {
    List<String> faults = new ArrayList<>();
    for (Table table : tables) {
      slowPaths.onEveryShard(shard -> shard.store().verify(table.id())).forEach(faults::addAll);
      faults.addAll(slowPaths.indexes().verify(table));
    }
    return faults;
  }
}
