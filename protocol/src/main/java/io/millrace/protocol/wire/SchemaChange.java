package io.millrace.protocol.wire;

import java.util.List;

/**
 * A change to the schema, as a result and as an event. A keyspace has no {@code name}; only
 * functions and aggregates have {@code argumentTypes}.
 */
public record SchemaChange(
    Change change, Target target, String keyspace, String name, List<String> argumentTypes)
    implements Event {
  /** What happened. */
  public enum Change {
    CREATED,
    UPDATED,
    DROPPED
  }

  /** What it happened to. A view counts as a table, and an index as a change to its table. */
  public enum Target {
    KEYSPACE,
    TABLE,
    TYPE,
    FUNCTION,
    AGGREGATE
  }

  public SchemaChange {
    argumentTypes = List.copyOf(argumentTypes);
  }

  public static SchemaChange ofKeyspace(Change change, String keyspace) {
    return new SchemaChange(change, Target.KEYSPACE, keyspace, "", List.of());
  }

  public static SchemaChange ofTable(Change change, String keyspace, String table) {
    return new SchemaChange(change, Target.TABLE, keyspace, table, List.of());
  }

  public static SchemaChange ofType(Change change, String keyspace, String type) {
    return new SchemaChange(change, Target.TYPE, keyspace, type, List.of());
  }

  @Override
  public EventType type() {
    return EventType.SCHEMA_CHANGE;
  }

  @Override
  public void write(WireWriter out, int version) {
    boolean callable = target == Target.FUNCTION || target == Target.AGGREGATE;
    if (callable && version < 4) {
      ofKeyspace(Change.UPDATED, keyspace).write(out, version);
      return;
    }
    out.writeString(change.name());
    out.writeString(target.name());
    out.writeString(keyspace);
    if (target != Target.KEYSPACE) {
      out.writeString(name);
    }
    if (callable) {
      out.writeStringList(argumentTypes);
    }
  }
}
