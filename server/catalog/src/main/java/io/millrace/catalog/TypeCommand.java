package io.millrace.catalog;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.SchemaChange;
import io.millrace.protocol.wire.SchemaChange.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The commands on user-defined types. */
public sealed interface TypeCommand extends CatalogCommand {

  /** Adds a type to the keyspace that it names. */
  record Create(UserType type, boolean ifNotExists) implements TypeCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      Keyspace keyspace = catalog.existingKeyspace(type.keyspace());
      if (keyspace.type(type.name()) == null) {
        return put(catalog, type, Change.CREATED);
      }
      if (ifNotExists) {
        return Outcome.unchanged(catalog);
      }
      throw CqlException.invalid("A user type with name '" + type.name() + "' already exists");
    }
  }

  /** Adds a field at the end, where stored values read as null. */
  record AddField(
      String keyspace,
      String name,
      boolean ifExists,
      String field,
      CqlType fieldType,
      boolean ifFieldNotExists)
      implements TypeCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      UserType type = catalog.findType(keyspace, name, ifExists);
      if (type == null || (ifFieldNotExists && type.fieldNames().contains(field))) {
        return Outcome.unchanged(catalog);
      }
      String refusal = "Cannot add field " + field + " to type " + name + ": ";
      if (type.fieldNames().contains(field)) {
        throw CqlException.invalid(refusal + "a field with name " + field + " already exists");
      }
      Keyspace parent = catalog.existingKeyspace(keyspace);
      if (UserTypes.uses(UserTypes.bind(fieldType, parent.types()), name)) {
        throw CqlException.invalid(refusal + "it would create a circular reference");
      }
      // The same key would gain a second form, with another token.
      List<Table> keyed =
          parent.tables().values().stream()
              .filter(table -> anyUses(table.partitionKey(), name))
              .toList();
      if (!keyed.isEmpty()) {
        throw CqlException.invalid(refusal + "it is used in the partition key of " + keyed);
      }
      List<String> names = new ArrayList<>(type.fieldNames());
      List<CqlType> types = new ArrayList<>(type.fieldTypes());
      names.add(field);
      // A field is one cell either way, but only the frozen spelling is allowed in such a column.
      boolean mustFreeze = !UserTypes.isUnfrozenUserType(fieldType) && isUsedUnfrozen(parent, type);
      types.add(mustFreeze ? fieldType.freeze() : fieldType);
      return put(catalog, new UserType(keyspace, name, names, types, false), Change.UPDATED);
    }
  }

  /** Renames fields, all at once, so that two can swap names. */
  record RenameFields(
      String keyspace, String name, boolean ifExists, List<Rename> renames, boolean ifFieldsExist)
      implements TypeCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      UserType type = catalog.findType(keyspace, name, ifExists);
      if (type == null) {
        return Outcome.unchanged(catalog);
      }
      List<String> names = new ArrayList<>(type.fieldNames());
      for (Rename rename : renames) {
        int index = type.fieldNames().indexOf(rename.from());
        if (index >= 0) {
          names.set(index, rename.to());
        } else if (!ifFieldsExist) {
          throw CqlException.invalid("Unknown field " + rename.from() + " in user type " + name);
        }
      }
      UserType renamed = new UserType(keyspace, name, names, type.fieldTypes(), false);
      return renamed.equals(type)
          ? Outcome.unchanged(catalog)
          : put(catalog, renamed, Change.UPDATED);
    }
  }

  /** Removes a type that nothing uses. */
  record Drop(String keyspace, String name, boolean ifExists) implements TypeCommand {
    @Override
    public Outcome apply(Catalog catalog) {
      if (catalog.findType(keyspace, name, ifExists) == null) {
        return Outcome.unchanged(catalog);
      }
      Keyspace rest = catalog.existingKeyspace(keyspace).withoutType(name);
      refuseIfUsed(
          "user types",
          rest.types().values().stream()
              .filter(type -> UserTypes.uses(type, name))
              .map(UserType::name)
              .toList());
      refuseIfUsed(
          "tables",
          rest.tables().values().stream()
              .filter(table -> anyUses(table.columns(), name))
              .map(Table::name)
              .toList());
      return Outcome.changed(
          catalog.with(rest), SchemaChange.ofType(Change.DROPPED, keyspace, name));
    }

    private void refuseIfUsed(String kind, List<String> users) {
      if (!users.isEmpty()) {
        throw CqlException.invalid(
            "Cannot drop user type '%s.%s' while it is still used by %s %s; drop those first"
                .formatted(keyspace, name, kind, String.join(", ", users)));
      }
    }
  }

  /** Sets a definition, and brings the types and tables that hold copies of it up to date. */
  private static Outcome put(Catalog catalog, UserType type, Change change) {
    checkFields(type);
    Keyspace keyspace = catalog.existingKeyspace(type.keyspace());
    SortedMap<String, UserType> types = new TreeMap<>(keyspace.types());
    define(type, types);
    for (UserType other : keyspace.typesInDependencyOrder()) {
      if (!other.name().equals(type.name()) && UserTypes.uses(other, type.name())) {
        define(other, types);
      }
    }
    SortedMap<String, Table> tables = new TreeMap<>(keyspace.tables());
    for (Table table : keyspace.tables().values()) {
      if (anyUses(table.columns(), type.name())) {
        Table rebound = table.withColumns(UserTypes.bind(table.columns(), types));
        TableRules.check(rebound);
        tables.put(table.name(), rebound);
      }
    }
    Keyspace changed =
        new Keyspace(
            keyspace.name(), keyspace.replication(), keyspace.durableWrites(), tables, types);
    return Outcome.changed(
        catalog.with(changed), SchemaChange.ofType(change, type.keyspace(), type.name()));
  }

  private static void define(UserType type, SortedMap<String, UserType> types) {
    UserType bound = UserTypes.bindFields(type, types);
    UserTypes.checkSize(bound, type.name());
    types.put(type.name(), bound);
  }

  private static void checkFields(UserType type) {
    TableRules.checkNameLength("type", type.name());
    Set<String> seen = new HashSet<>();
    for (String field : type.fieldNames()) {
      TableRules.checkNameLength("field", field);
      if (!seen.add(field)) {
        throw CqlException.invalid(
            "Duplicate field name '" + field + "' in type '" + type.name() + "'");
      }
    }
    if (type.fieldTypes().contains(NativeType.COUNTER)) {
      throw CqlException.invalid(
          "A user type cannot contain counters; use bigint, or a counter column");
    }
    if (type.fieldTypes().stream().anyMatch(UserTypes::isUnfrozenUserType)) {
      throw CqlException.invalid(
          "A user type cannot contain non-frozen UDTs; put frozen<> around them");
    }
  }

  private static boolean isUsedUnfrozen(Keyspace keyspace, UserType definition) {
    return keyspace.tables().values().stream()
        .flatMap(table -> table.columns().stream())
        .anyMatch(column -> column.type().equals(definition));
  }

  private static boolean anyUses(List<Column> columns, String typeName) {
    return columns.stream().anyMatch(column -> UserTypes.uses(column.type(), typeName));
  }
}
