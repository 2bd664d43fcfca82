package io.millrace.query.access;

import static io.millrace.protocol.types.NativeType.BOOLEAN;
import static io.millrace.protocol.types.NativeType.TEXT;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Login;
import io.millrace.catalog.Rights;
import io.millrace.catalog.Role;
import io.millrace.catalog.Roles;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Permission;
import io.millrace.protocol.cql.Resource;
import io.millrace.protocol.cql.RoleStatement;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.ColumnSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one client's LIST statements, with Cassandra's columns. Any thread may call. */
public final class Listings {
  private static final String EVERYWHERE = "ALL";

  /** A result: wire values for each of the columns. */
  public record Listing(List<ColumnSpec> columns, List<byte[][]> rows) {}

  private final Catalog catalog;
  private final Roles roles;
  private final Rights rights;
  private final @Nullable String keyspace;

  public Listings(Login login, @Nullable String keyspace, Catalog catalog) {
    this.catalog = catalog;
    this.roles = catalog.roles();
    this.rights = roles.rightsOf(login);
    this.keyspace = keyspace;
  }

  public Listing list(RoleStatement.Listing statement) {
    return switch (statement) {
      case RoleStatement.ListRoles list -> roles(list);
      case RoleStatement.ListUsers _ -> users();
      case RoleStatement.ListPermissions list -> permissions(list);
    };
  }

  private Listing roles(RoleStatement.ListRoles list) {
    return listing(
        "roles",
        List.of("role", "super", "login", "options", "datacenters"),
        List.of(TEXT, BOOLEAN, BOOLEAN, new MapType(TEXT, TEXT, true), TEXT),
        visible(list.grantee(), list.recursive())
            .map(
                role ->
                    List.of(role.name(), role.superuser(), role.canLogIn(), Map.of(), EVERYWHERE)));
  }

  private Listing users() {
    return listing(
        "users",
        List.of("name", "super", "datacenters"),
        List.of(TEXT, BOOLEAN, TEXT),
        visible(null, true)
            .filter(Role::canLogIn)
            .map(role -> List.of(role.name(), roles.isSuperuser(role), EVERYWHERE)));
  }

  /** With no grantee: all roles for those who may see them all, and their own for the rest. */
  private Stream<Role> visible(@Nullable String grantee, boolean recursive) {
    if (grantee == null && rights.has(Permission.DESCRIBE, Resource.ALL_ROLES)) {
      return roles.byName().values().stream();
    }
    Role role = grantee == null ? rights.self() : described(grantee, "roles granted to " + grantee);
    Stream<Role> all =
        recursive
            ? roles.withInherited(role).stream()
            : Stream.concat(Stream.of(role), role.memberOf().stream().map(roles::existing));
    return all.sorted(Comparator.comparing(Role::name));
  }

  private Role described(String name, String what) {
    if (!rights.includes(name) && !rights.has(Permission.DESCRIBE, Resource.ofRole(name))) {
      throw CqlException.unauthorized("You are not authorized to view " + what);
    }
    return roles.existing(name);
  }

  private Listing permissions(RoleStatement.ListPermissions list) {
    String grantee = list.grantee();
    if (grantee != null) {
      var _ = described(grantee, grantee + "'s permissions");
    } else if (!rights.has(Permission.DESCRIBE, Resource.ALL_ROLES)) {
      throw CqlException.unauthorized(
          "You are not authorized to view everyone's permissions; add OF and your own role");
    }
    Predicate<Resource> wanted = wanted(list.resource(), list.recursive());
    List<List<Object>> rows = new ArrayList<>();
    for (Role role : visible(grantee, true).toList()) {
      for (Resource resource : role.grants().keySet().stream().filter(wanted).sorted().toList()) {
        role.grantsOn(resource).stream()
            .filter(list.permissions()::contains)
            .forEach(
                each ->
                    rows.add(List.of(role.name(), role.name(), resource.toString(), each.name())));
      }
    }
    return listing(
        "permissions",
        List.of("role", "username", "resource", "permission"),
        Collections.nCopies(4, TEXT),
        rows.stream());
  }

  private Predicate<Resource> wanted(@Nullable Resource named, boolean withParents) {
    if (named == null) {
      return _ -> true;
    }
    Resource resource = Resources.resolve(named, keyspace);
    if (!Resources.isOfSystem(resource)) {
      catalog.checkExists(resource);
    }
    Set<Resource> levels = new HashSet<>();
    for (Resource level = resource; level != null; level = withParents ? level.parent() : null) {
      levels.add(level);
    }
    return levels::contains;
  }

  private static Listing listing(
      String table, List<String> names, List<CqlType> types, Stream<List<Object>> rows) {
    List<ColumnSpec> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      columns.add(new ColumnSpec("system_auth", table, names.get(i), types.get(i)));
    }
    return new Listing(columns, rows.map(row -> Values.encodeRow(columns, row)).toList());
  }
}
