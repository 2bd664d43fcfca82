package io.millrace.storage.model;

import java.util.Collection;
import java.util.List;
import java.util.TreeMap;

/** What one table should hold after some mutations. It shares no logic with the store. */
public final class Model {
  private final TreeMap<Key, History> partitions = new TreeMap<>();

  public static Model of(Collection<Partition> mutations) {
    Model model = new Model();
    mutations.forEach(model::apply);
    return model;
  }

  public void apply(Partition mutation) {
    partitions.computeIfAbsent(mutation.key(), _ -> new History()).add(mutation.items());
  }

  /** What a merge of every source should give. It has no items if nothing was written. */
  public Partition get(Key key) {
    History history = partitions.get(key);
    return new Partition(key, history == null ? List.of() : history.outcome());
  }

  /** Every partition that was written, in order. */
  public List<Partition> all() {
    return partitions.keySet().stream().map(this::get).toList();
  }

  /** What a query sees of some partitions, without those that show nothing. */
  public static List<Partition> live(List<Partition> partitions, long nowSeconds) {
    return partitions.stream()
        .map(partition -> partition.live(nowSeconds))
        .filter(partition -> !partition.items().isEmpty())
        .toList();
  }
}
