package io.millrace.catalog;

import io.millrace.protocol.wire.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command did.
 *
 * @param change what to tell clients; null if the catalog is the one that the command was given
 * @param warnings for the client that asked
 */
public record Outcome(Catalog catalog, @Nullable SchemaChange change, List<String> warnings) {
  static Outcome unchanged(Catalog catalog) {
    return new Outcome(catalog, null, List.of());
  }

  static Outcome changed(Catalog catalog, SchemaChange change) {
    return new Outcome(catalog, change, List.of());
  }
}
