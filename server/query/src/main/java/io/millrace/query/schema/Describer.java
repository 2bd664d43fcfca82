package io.millrace.query.schema;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.Index;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Ring;
import io.millrace.catalog.Table;
import io.millrace.catalog.Topology;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.CqlText;
import io.millrace.protocol.cql.Statement.Describe;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.query.system.NodeFacts;
import io.millrace.query.system.SystemTables;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers DESCRIBE. Any thread may call.
 *
 * <p>Elements come in an order in which their statements can be run. Names are given as CQL, in
 * quotes where they need them.
 */
public final class Describer {
  /** The whole answer, in order. A row holds a wire value for each column. */
  public record Description(List<ColumnSpec> columns, List<byte[][]> rows) {}

  private static final Comparator<String> ALPHABETICAL =
      Comparator.comparing((String name) -> name.replace("\"", ""), String.CASE_INSENSITIVE_ORDER)
          .thenComparing(Comparator.naturalOrder());
  private static final Comparator<Element> BY_NAME =
      Comparator.comparing(Element::keyspace, ALPHABETICAL)
          .thenComparing(Element::name, ALPHABETICAL);

  private final Catalog catalog;
  private final @Nullable String currentKeyspace;
  private final Describe statement;

  private Describer(Describe statement, @Nullable String currentKeyspace, Catalog catalog) {
    this.statement = statement;
    this.currentKeyspace = currentKeyspace;
    this.catalog = catalog;
  }

  /** Describes what a statement asks for, or throws an Invalid error if there is no such thing. */
  public static Description describe(
      Describe statement, @Nullable String currentKeyspace, Catalog catalog, NodeFacts facts) {
    Describer describer = new Describer(statement, currentKeyspace, catalog);
    return switch (statement.target()) {
      case CLUSTER -> describer.cluster(facts);
      case KEYSPACES -> list(SystemTables.allKeyspaces(catalog).stream().map(Element::of));
      case TABLES -> list(describer.inScope().flatMap(describer::tables));
      case TYPES ->
          list(
              describer.inScope().flatMap(each -> each.types().values().stream()).map(Element::of));
      case FUNCTIONS, AGGREGATES -> list(describer.inScope().flatMap(_ -> Stream.empty()));
      case SCHEMA -> define(catalog.keyspaces().values().stream().flatMap(describer::contents));
      case FULL_SCHEMA ->
          define(
              SystemTables.allKeyspaces(catalog).stream()
                  .filter(each -> !SystemTables.isVirtual(each.name()))
                  .flatMap(describer::contents));
      case KEYSPACE -> define(describer.contents(describer.keyspace()));
      case ONLY_KEYSPACE -> define(Stream.of(Element.of(describer.keyspace())));
      case TABLE -> define(describer.table());
      case TYPE -> define(describer.type());
      case ANY -> define(describer.any());
      case INDEX -> define(describer.index());
      case MATERIALIZED_VIEW -> define(describer.view());
      case FUNCTION -> throw describer.notFound("User defined function");
      case AGGREGATE -> throw describer.notFound("User defined aggregate");
    };
  }

  /** The statements that recreate a catalog's schema, with its tables' ids and dropped columns. */
  public static String script(Catalog catalog) {
    Describe all = new Describe(Describe.Target.SCHEMA, null, null, true);
    Describer describer = new Describer(all, null, catalog);
    return catalog.keyspaces().values().stream()
        .flatMap(describer::contents)
        .map(element -> element.cql().get() + "\n")
        .collect(Collectors.joining("\n"));
  }

  /** A bare name is first tried as a keyspace's. */
  private Stream<Element> any() {
    Keyspace named = statement.keyspace() == null ? SystemTables.keyspace(name(), catalog) : null;
    if (named != null) {
      return contents(named);
    }
    if (statement.keyspace() == null && currentKeyspace == null) {
      throw CqlException.invalid("'" + name() + "' not found in keyspaces");
    }
    Table table = keyspace().table(name());
    if (table == null && keyspace().tableOfIndex(name()) != null) {
      return index();
    }
    return table != null && table.isView() ? view() : table();
  }

  private Stream<Element> view() {
    Table view = keyspace().table(name());
    if (view == null || !view.isView()) {
      throw notFound("Materialized view");
    }
    return Stream.of(Element.of(view, keyspace(), statement.withInternals()));
  }

  private Stream<Element> index() {
    Table table = keyspace().tableOfIndex(name());
    if (table == null) {
      throw notFound("Index");
    }
    return Stream.of(Element.of(table, Objects.requireNonNull(table.index(name()))));
  }

  private Stream<Element> table() {
    Table table = keyspace().table(name());
    if (table == null || table.isView()) {
      throw notFound("Table");
    }
    return Stream.concat(
        withIndexes(table), views(keyspace().viewsOf(table.name()).stream(), keyspace()));
  }

  private Stream<Element> views(Stream<Table> tables, Keyspace keyspace) {
    return tables
        .filter(Table::isView)
        .map(view -> Element.of(view, keyspace, statement.withInternals()));
  }

  private Stream<Element> withIndexes(Table table) {
    return Stream.concat(
        Stream.of(Element.of(table, statement.withInternals())),
        table.indexes().stream().map(index -> Element.of(table, index)));
  }

  private Stream<Element> type() {
    UserType type = keyspace().type(name());
    if (type == null) {
      throw notFound("User defined type");
    }
    return Stream.of(Element.of(type));
  }

  private Stream<Element> contents(Keyspace keyspace) {
    Stream<Element> types = keyspace.typesInDependencyOrder().stream().map(Element::of);
    Stream<Element> tables =
        Stream.concat(
            keyspace.tables().values().stream()
                .filter(table -> !table.isView())
                .flatMap(this::withIndexes),
            views(keyspace.tables().values().stream(), keyspace));
    return Stream.concat(Stream.of(Element.of(keyspace)), Stream.concat(types, tables));
  }

  private Stream<Element> tables(Keyspace keyspace) {
    return keyspace.tables().values().stream()
        .filter(table -> !table.isView())
        .map(table -> Element.of(table, statement.withInternals()));
  }

  /** The current keyspace, or all if there is none. */
  private Stream<Keyspace> inScope() {
    return currentKeyspace == null
        ? SystemTables.allKeyspaces(catalog).stream()
        : Stream.of(keyspace());
  }

  private Keyspace keyspace() {
    String name = Names.keyspace(statement.keyspace(), currentKeyspace);
    Keyspace keyspace = SystemTables.keyspace(name, catalog);
    if (keyspace == null) {
      throw CqlException.invalid("'" + name + "' not found in keyspaces");
    }
    return keyspace;
  }

  private String name() {
    return Objects.requireNonNull(statement.name());
  }

  private CqlException notFound(String kind) {
    return CqlException.invalid(
        "%s '%s' not found in keyspace '%s'".formatted(kind, name(), keyspace().name()));
  }

  /** Within a replicated keyspace, also tells who holds the range that ends at each token. */
  private Description cluster(NodeFacts facts) {
    List<ColumnSpec> columns = new ArrayList<>(textColumns("cluster", "partitioner", "snitch"));
    Topology topology = catalog.topology();
    List<Object> values =
        new ArrayList<>(List.of(topology.clusterName(), "Murmur3Partitioner", "SimpleSnitch"));
    Keyspace keyspace = currentKeyspace == null ? null : catalog.keyspace(currentKeyspace);
    if (keyspace != null) {
      CqlType type = new MapType(NativeType.TEXT, new ListType(NativeType.TEXT, true), true);
      columns.add(column("range_ownership", type));
      Ring ring = topology.oldRing();
      Map<String, List<String>> owners = new HashMap<>();
      for (int i = 0; i < ring.size(); i++) {
        owners.put(
            Long.toString(ring.token(i)),
            ring.replicas(i, keyspace.replication()).stream()
                .map(facts::peerAddress)
                .map(peer -> peer.getAddress().getHostAddress() + ':' + peer.getPort())
                .toList());
      }
      values.add(owners);
    }
    return encode(columns, List.of(values), row -> row);
  }

  private static Description list(Stream<Element> elements) {
    return encode(
        textColumns("keyspace_name", "type", "name"),
        elements.sorted(BY_NAME).toList(),
        each -> List.of(each.keyspace(), each.kind(), each.name()));
  }

  private static Description define(Stream<Element> elements) {
    return encode(
        textColumns("keyspace_name", "type", "name", "create_statement"),
        elements.toList(),
        each -> List.of(each.keyspace(), each.kind(), each.name(), each.cql().get()));
  }

  /** Rows are made when asked for, so that a page of a large schema costs only its own text. */
  private static <T> Description encode(
      List<ColumnSpec> columns, List<T> items, Function<T, List<Object>> values) {
    return new Description(
        columns,
        new AbstractList<>() {
          @Override
          public byte[][] get(int index) {
            return Values.encodeRow(columns, values.apply(items.get(index)));
          }

          @Override
          public int size() {
            return items.size();
          }
        });
  }

  private static List<ColumnSpec> textColumns(String... names) {
    return Arrays.stream(names).map(name -> column(name, NativeType.TEXT)).toList();
  }

  private static ColumnSpec column(String name, CqlType type) {
    return new ColumnSpec("system", "describe", name, type);
  }

  /** A part of the schema. Listings do not ask for its CQL. */
  private record Element(String keyspace, String kind, String name, Supplier<String> cql) {
    Element {
      keyspace = CqlText.identifier(keyspace);
      name = CqlText.identifier(name);
    }

    static Element of(Keyspace keyspace) {
      return new Element(
          keyspace.name(), "keyspace", keyspace.name(), () -> SchemaText.of(keyspace));
    }

    static Element of(UserType type) {
      return new Element(type.keyspace(), "type", type.name(), () -> SchemaText.of(type));
    }

    static Element of(Table table, Index index) {
      return new Element(
          table.keyspace(), "index", index.name(), () -> SchemaText.of(table, index));
    }

    static Element of(Table view, Keyspace keyspace, boolean internals) {
      return new Element(
          view.keyspace(),
          "materialized_view",
          view.name(),
          () -> SchemaText.of(view, keyspace, internals));
    }

    static Element of(Table table, boolean internals) {
      return new Element(
          table.keyspace(), "table", table.name(), () -> SchemaText.of(table, internals));
    }
  }
}
