package io.millrace.node.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables that a request names: all, those of a keyspace, or some of those. */
record Selection(List<Table> tables) {
  /** Scripts name these as they do with nodetool. Here their tables have no files of their own. */
  private static final Set<String> SYSTEM_KEYSPACES = Set.of("system", "system_schema");

  static Selection of(Catalog catalog, Map<String, List<String>> parameters) {
    if (parameters.isEmpty()) {
      return new Selection(catalog.tables());
    }
    List<String> keyspaces = parameters.getOrDefault("keyspace", List.of());
    if (keyspaces.size() != 1 || !Set.of("keyspace", "table").containsAll(parameters.keySet())) {
      throw new Refusal(BAD_REQUEST, "The parameters are one 'keyspace' and any 'table' in it.");
    }
    String name = keyspaces.getFirst();
    if (SYSTEM_KEYSPACES.contains(name)) {
      return new Selection(List.of());
    }
    Keyspace keyspace = catalog.keyspace(name);
    if (keyspace == null) {
      throw new Refusal(NOT_FOUND, "Keyspace '" + name + "' does not exist.");
    }
    List<String> tables = parameters.getOrDefault("table", List.copyOf(keyspace.tables().keySet()));
    return new Selection(tables.stream().distinct().map(table -> find(keyspace, table)).toList());
  }

  private static Table find(Keyspace keyspace, String name) {
    Table table = keyspace.table(name);
    if (table == null) {
      throw new Refusal(NOT_FOUND, "Table '" + keyspace.name() + "." + name + "' does not exist.");
    }
    return table;
  }
}
