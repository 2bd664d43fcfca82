package io.millrace.protocol.json;

import io.millrace.protocol.types.CqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns that an INSERT JSON may name. Immutable; any thread may call. */
public final class JsonColumns {
  private final List<CqlType> types;
  private final Map<String, Integer> indexes = new HashMap<>();

  public JsonColumns(List<String> names, List<CqlType> types) {
    this.types = List.copyOf(types);
    for (int i = 0; i < names.size(); i++) {
      indexes.put(names.get(i), i);
    }
  }

  public int size() {
    return types.size();
  }

  CqlType type(int index) {
    return types.get(index);
  }

  /** The index of the column that has this name, or -1. */
  int indexOf(String name) {
    return indexes.getOrDefault(name, -1);
  }
}
