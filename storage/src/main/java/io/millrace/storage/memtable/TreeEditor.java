package io.millrace.storage.memtable;

import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;

/**
 * Adds and removes items where the last {@link #seek} ended. Each edit returns the tree's root and
 * spoils the position. No node is ever empty; nodes are not joined, as a memtable is short-lived.
 */
final class TreeEditor extends TreeCursor {
  long insert(Arena arena, long item) {
    if (top < 0) {
      long leaf = Node.create(arena, 0, 0);
      Node.insert(leaf, 0, item, item);
      return leaf;
    }
    long keyHolder = item;
    long pointer = item;
    for (int height = 0; height <= top; height++) {
      long node = nodes[height];
      int index = height == 0 ? indexes[0] : indexes[height] + 1;
      if (Node.count(node) < Node.CAPACITY) {
        Node.insert(node, index, keyHolder, pointer);
        return nodes[top];
      }
      // A leaf that grows at the tree's edge stays full, so that appending wastes no slots.
      int kept = height == 0 && isAtEdge() ? index : Node.CAPACITY / 2;
      long right = split(arena, node, kept);
      if (index < kept || kept == 0) {
        Node.insert(node, index, keyHolder, pointer);
      } else {
        Node.insert(right, index - kept, keyHolder, pointer);
      }
      long least = Node.keyHolder(right, 0);
      keyHolder = arena.copy(least, (int) (Entry.key(least) - least) + Entry.keyLength(least));
      Node.setSeparator(right, keyHolder);
      pointer = right;
    }
    long root = Node.create(arena, top + 1, 0);
    Node.insert(root, 0, keyHolder, nodes[top]);
    Node.insert(root, 1, keyHolder, pointer);
    return root;
  }

  private boolean isAtEdge() {
    boolean atStart = indexes[0] == 0;
    boolean atEnd = indexes[0] == Node.CAPACITY;
    for (int height = 1; height <= top; height++) {
      atStart &= indexes[height] == 0;
      atEnd &= indexes[height] == Node.count(nodes[height]) - 1;
    }
    return atStart || atEnd;
  }

  /** Moves all but the first slots of a full node to a new one. */
  private static long split(Arena arena, long node, int kept) {
    int moved = Node.CAPACITY - kept;
    long right = Node.create(arena, Node.height(node), 0);
    Memory.copy(Node.slot(node, kept), Node.slot(right, 0), (long) moved * Node.SLOT_BYTES);
    Node.setExtent(right, 0, moved);
    Node.setExtent(node, kept == 0 ? Node.CAPACITY : 0, kept);
    return right;
  }

  /** Takes out the item that the seek found. The caller frees it. */
  long remove(Arena arena) {
    for (int height = 0; height <= top; height++) {
      long node = nodes[height];
      Node.remove(node, indexes[height]);
      if (Node.count(node) > 0) {
        return nodes[top];
      }
      if (Node.separator(node) != 0) {
        arena.free(Node.separator(node));
      }
      arena.free(node);
    }
    return 0;
  }
}
