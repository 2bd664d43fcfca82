package io.millrace.protocol.cql;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the items of the lists being parsed, inner lists on top of outer ones, so that a list of
 * one or two items costs a single object. The items of one list must all have its element type.
 */
final class ListStack {
  private static final int KEPT_CAPACITY = 256;

  private @Nullable Object[] items = new Object[KEPT_CAPACITY];
  private int size;

  /** Starts a list, and returns the mark that {@link #finish} needs. */
  int begin() {
    return size;
  }

  int size() {
    return size;
  }

  void add(Object item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, size * 2);
    }
    items[size++] = item;
  }

  /** Removes the items added since the mark, and returns them as an immutable list. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The slots below size hold the caller's items.
  <T> List<T> finish(int mark) {
    List<Object> list =
        switch (size - mark) {
          case 0 -> List.of();
          case 1 -> List.of(items[mark]);
          case 2 -> List.of(items[mark], items[mark + 1]);
          default -> List.of(Arrays.copyOfRange(items, mark, size));
        };
    dropTo(mark);
    return (List<T>) list;
  }

  /** Forgets unfinished lists, and the room that a long one took. */
  void clear() {
    dropTo(0);
    if (items.length > KEPT_CAPACITY) {
      items = new Object[KEPT_CAPACITY];
    }
  }

  private void dropTo(int mark) {
    while (size > mark) {
      items[--size] = null;
    }
  }
}
