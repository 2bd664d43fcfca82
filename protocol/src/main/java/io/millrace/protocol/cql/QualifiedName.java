package io.millrace.protocol.cql;

import org.jspecify.annotations.Nullable;

/** The name of a table, type or function, with its keyspace if the statement gave one. */
public record QualifiedName(@Nullable String keyspace, String name) {
  @Override
  public String toString() {
    return keyspace == null ? name : keyspace + '.' + name;
  }
}
