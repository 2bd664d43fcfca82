package io.millrace.catalog;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.SchemaChange;
import io.millrace.protocol.wire.SchemaChange.Change;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The commands on keyspaces. */
public sealed interface KeyspaceCommand extends CatalogCommand {

  /** Adds an empty keyspace. */
  record Create(String name, boolean ifNotExists, Replication replication, boolean durableWrites)
      implements KeyspaceCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      if (catalog.keyspace(name) == null) {
        Keyspace created =
            new Keyspace(name, replication, durableWrites, new TreeMap<>(), new TreeMap<>());
        return put(catalog, created, Change.CREATED);
      }
      if (ifNotExists) {
        return Outcome.unchanged(catalog);
      }
      throw CqlException.alreadyExists(name, "");
    }
  }

  /** Changes a keyspace's options; null leaves one as it is. */
  record Alter(
      String name,
      boolean ifExists,
      @Nullable Replication replication,
      @Nullable Boolean durableWrites)
      implements KeyspaceCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      if (ifExists && catalog.keyspace(name) == null) {
        return Outcome.unchanged(catalog);
      }
      Keyspace before = catalog.existingKeyspace(name);
      Keyspace after =
          new Keyspace(
              name,
              Objects.requireNonNullElse(replication, before.replication()),
              Objects.requireNonNullElse(durableWrites, before.durableWrites()),
              before.tables(),
              before.types());
      return after.equals(before)
          ? Outcome.unchanged(catalog)
          : put(catalog, after, Change.UPDATED);
    }
  }

  /** Removes a keyspace with its tables and types. */
  record Drop(String name, boolean ifExists) implements KeyspaceCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      if (ifExists && catalog.keyspace(name) == null) {
        return Outcome.unchanged(catalog);
      }
      return Outcome.changed(
          catalog.without(catalog.existingKeyspace(name).name()),
          SchemaChange.ofKeyspace(Change.DROPPED, name));
    }
  }

  private static Outcome put(Catalog catalog, Keyspace keyspace, Change change) {
    int factor = keyspace.replication().totalFactor();
    // A ring holds one node.
    List<String> warnings =
        factor <= 1
            ? List.of()
            : List.of(
                "Keyspace %s asks for %d replicas, but the cluster has one node, which keeps one"
                    .formatted(keyspace.name(), factor));
    return new Outcome(
        catalog.with(keyspace), SchemaChange.ofKeyspace(change, keyspace.name()), warnings);
  }
}
