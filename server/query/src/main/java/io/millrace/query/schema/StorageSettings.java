package io.millrace.query.schema;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Table;
import io.millrace.catalog.TableOptions;
import io.millrace.storage.TableSettings;
import java.util.HashMap;
import java.util.Map;

/** Gives storage the table options that it acts on. Any thread may call. */
public final class StorageSettings {

  private StorageSettings() {}

  /** The settings of every table in a catalog, by table id. */
  public static Map<Integer, TableSettings> of(Catalog catalog) {
    Map<TableOptions, TableSettings> parsed = new HashMap<>();
    Map<Integer, TableSettings> settings = new HashMap<>();
    for (Table table : catalog.tables()) {
      settings.put(table.id(), parsed.computeIfAbsent(table.options(), StorageSettings::of));
    }
    return Map.copyOf(settings);
  }

  private static TableSettings of(TableOptions options) {
    return TableSettings.of(
        options.compression(),
        options.compaction(),
        options.gcGraceSeconds(),
        options.bloomFilterFpChance());
  }
}
