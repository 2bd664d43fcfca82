package io.millrace.storage.disk;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A simulated directory: its names now, its names after a crash, and the changes in between. */
final class SimulatedDirectory {
  /** What a name stands for. */
  interface Node {
    /** Falls back to what the medium holds. */
    void crash(RandomGenerator random);
  }

  /** A directory under another. */
  record Child(SimulatedDirectory directory) implements Node {
    @Override
    public void crash(RandomGenerator random) {
      directory.crash(random);
    }
  }

  /** Shared by the two halves of a rename, which a crash keeps or loses together. */
  static final class Fate {
    private boolean decided;
    private boolean kept;

    private boolean decide(boolean keep) {
      if (!decided) {
        decided = true;
        kept = keep;
      }
      return kept;
    }
  }

  private record Change(long order, String name, @Nullable Node node, Fate fate) {}

  final NavigableMap<String, Node> live = new TreeMap<>();
  private final NavigableMap<String, Node> durable = new TreeMap<>();
  private final ArrayDeque<Change> unsynced = new ArrayDeque<>();
  private long changeCount;

  /** The chance that a crash keeps each unsynced change. The extremes find the most faults. */
  static double keptShare(RandomGenerator random) {
    return Math.clamp(random.nextDouble(-0.3, 1.3), 0, 1);
  }

  /** Names the present moment, for {@link #sync}. */
  long changeCount() {
    return changeCount;
  }

  /** Binds a name, or with null removes it. */
  void set(String name, @Nullable Node node, Fate fate) {
    Change change = new Change(changeCount++, name, node, fate);
    apply(change, live);
    unsynced.add(change);
  }

  void setDurably(String name, @Nullable Node node) {
    Change change = new Change(0, name, node, new Fate());
    unsynced.removeIf(earlier -> earlier.name.equals(name));
    apply(change, live);
    apply(change, durable);
  }

  void sync(long upToChange) {
    while (!unsynced.isEmpty() && unsynced.element().order < upToChange) {
      Change change = unsynced.remove();
      change.fate.decide(true);
      apply(change, durable);
    }
  }

  void crash(RandomGenerator random) {
    double keptShare = keptShare(random);
    while (!unsynced.isEmpty()) {
      Change change = unsynced.remove();
      if (change.fate.decide(random.nextDouble() < keptShare)) {
        apply(change, durable);
      }
    }
    live.clear();
    live.putAll(durable);
    List<Node> nodes = new ArrayList<>(live.values());
    nodes.forEach(node -> node.crash(random));
  }

  private static void apply(Change change, NavigableMap<String, Node> names) {
    if (change.node == null) {
      names.remove(change.name);
    } else {
      names.put(change.name, change.node);
    }
  }
}
