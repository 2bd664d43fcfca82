package io.millrace.storage.model;

import java.util.HexFormat;
import java.util.List;

/** An {@link Entry} as a value. Keys are in hex, which sorts as the bytes do. */
public sealed interface Item {
  String key();

  /** A row, or the head if the key is empty. Its marker, if any, is its first cell. */
  record Cells(String key, Deletion deletion, String exactKey, List<Cell> cells) implements Item {
    public static Cells of(String key, Cell... cells) {
      return new Cells(key, Deletion.NONE, "", List.of(cells));
    }

    public static Cells deleted(String key, Deletion deletion) {
      return new Cells(key, deletion, "", List.of());
    }
  }

  record Edge(String key, Deletion before, Deletion after) implements Item {}

  /** The key of the row with this number. */
  static String rowKey(int number) {
    return "20" + HexFormat.of().toHexDigits(number) + "40";
  }

  /** The key of the bound just before or after the row with this number. */
  static String boundKey(int number, boolean after) {
    return "20" + HexFormat.of().toHexDigits(number) + (after ? "ff" : "00");
  }
}
