package io.millrace.protocol.cql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The root of a syntax tree.
 *
 * <p>Throughout the tree, names are final: unquoted ones are in lower case and quoted ones have
 * lost their quotes. An absent clause is an empty list or null. The tree has met no schema, so
 * names and types are still to be checked.
 */
public sealed interface Statement
    permits Statement.Select,
        Modification,
        Statement.Batch,
        Statement.Use,
        Statement.Truncate,
        Statement.Describe,
        SchemaStatement,
        RoleStatement {

  /**
   * A query.
   *
   * @param selectors empty for {@code *}
   * @param perPartitionLimit an integer constant or a marker
   * @param limit an integer constant or a marker
   * @param using holds at most a timeout
   */
  record Select(
      QualifiedName table,
      boolean json,
      boolean distinct,
      List<Selector> selectors,
      List<Relation> where,
      List<Term> groupBy,
      List<Ordering> orderBy,
      @Nullable Term perPartitionLimit,
      @Nullable Term limit,
      boolean allowFiltering,
      Using using)
      implements Statement {}

  /** {@code BEGIN BATCH ... APPLY BATCH}. Markers are numbered across the whole batch. */
  record Batch(Kind kind, Using using, List<Modification> statements) implements Statement {
    /** In the order of the native protocol's codes. */
    public enum Kind {
      LOGGED,
      UNLOGGED,
      COUNTER
    }
  }

  /** {@code USE keyspace}. */
  record Use(String keyspace) implements Statement {}

  /** {@code TRUNCATE table}. */
  record Truncate(QualifiedName table) implements Statement {}

  /**
   * {@code DESCRIBE}.
   *
   * @param keyspace the keyspace to describe, or the one that qualifies {@code name}
   * @param name the table, type, index, view, function or aggregate; for {@link Target#ANY} without
   *     a keyspace, it may also be a keyspace
   */
  record Describe(
      Target target, @Nullable String keyspace, @Nullable String name, boolean withInternals)
      implements Statement {
    /** The words after DESCRIBE; {@code ANY} stands for a bare name. */
    public enum Target {
      CLUSTER,
      SCHEMA,
      FULL_SCHEMA,
      KEYSPACES,
      KEYSPACE,
      ONLY_KEYSPACE,
      TABLES,
      TABLE,
      INDEX,
      MATERIALIZED_VIEW,
      TYPES,
      TYPE,
      FUNCTIONS,
      FUNCTION,
      AGGREGATES,
      AGGREGATE,
      ANY
    }
  }
}
