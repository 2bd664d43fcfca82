package io.millrace.storage.memtable;

import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;

/**
 * Adds range deletions to a wide partition's tree of bounds. Bounds that a newer deletion makes
 * pointless are removed, so deleting an ever longer prefix, as a queue does, keeps just two.
 */
final class StoredBounds {
  private final TreeEditor tree = new TreeEditor();
  private final RangeDeletion added = new RangeDeletion();
  private final RangeDeletion before = new RangeDeletion();
  private final RangeDeletion after = new RangeDeletion();

  /** Deletes from one bound of a mutation to its next, and returns the tree's root. */
  long delete(Arena arena, long oldRoot, long start, long end) {
    added.setSide(start, true);
    long root = addNeutral(arena, addNeutral(arena, oldRoot, start), end);
    seek(root, start);
    long bound = tree.stepToItem(false);
    boolean first = true;
    while (true) {
      boolean last = Entry.compare(bound, Entry.key(end), Entry.keyLength(end)) == 0;
      long next = last ? 0 : tree.stepToItem(false);
      before.setSide(bound, false);
      after.setSide(bound, true);
      if (!first) {
        before.raiseTo(added);
      }
      if (!last) {
        after.raiseTo(added);
      }
      if (before.isSameAs(after)) {
        seek(root, bound);
        root = tree.remove(arena);
        arena.free(bound);
        if (!last) {
          seek(root, next);
          tree.step(false);
        }
      } else {
        setSides(bound);
      }
      if (last) {
        return root;
      }
      bound = next;
      first = false;
    }
  }

  /** Makes sure of a bound at the given one's key. A new one changes nothing yet. */
  private long addNeutral(Arena arena, long root, long like) {
    if (seek(root, like)) {
      return root;
    }
    long following = tree.stepToItem(false);
    before.clear();
    if (following != 0) {
      before.setSide(following, false);
    }
    after.set(before);
    long bound = arena.copy(like, Entry.length(like));
    setSides(bound);
    seek(root, like);
    return tree.insert(arena, bound);
  }

  private void setSides(long bound) {
    Bound.set(bound, false, before.timestamp(), before.seconds());
    Bound.set(bound, true, after.timestamp(), after.seconds());
  }

  private boolean seek(long root, long bound) {
    return tree.seek(root, Entry.key(bound), Entry.keyLength(bound));
  }
}
