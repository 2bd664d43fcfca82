package io.millrace.query.schema;

import io.millrace.catalog.Replication;
import io.millrace.catalog.Replication.Strategy;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Options;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The WITH clause of a keyspace. An option that it does not give is null. */
record KeyspaceOptions(@Nullable Replication replication, @Nullable Boolean durableWrites) {
  static final String EXAMPLE =
      "replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}";

  private static final String REPLICATION = "replication";
  private static final String DURABLE_WRITES = "durable_writes";

  static KeyspaceOptions parse(Options options, String keyspace, String dataCenter) {
    OptionValues values = new OptionValues(options);
    List<String> given = values.names(List.of(REPLICATION, DURABLE_WRITES));
    return new KeyspaceOptions(
        given.contains(REPLICATION)
            ? replication(values.map(REPLICATION), keyspace, dataCenter)
            : null,
        given.contains(DURABLE_WRITES) ? values.flag(DURABLE_WRITES) : null);
  }

  private static Replication replication(
      Map<String, String> given, String keyspace, String dataCenter) {
    Map<String, String> rest = new TreeMap<>(given);
    Strategy strategy = strategy(rest.remove("class"));
    String key = strategy == Strategy.SIMPLE ? Replication.FACTOR : dataCenter;
    // A data centre that is not named takes the general factor.
    int general = factor(Objects.requireNonNullElse(rest.remove(Replication.FACTOR), "1"));
    String own = rest.remove(key);
    if (!rest.isEmpty()) {
      throw CqlException.config(
          "Unrecognized strategy option {%s} passed to %s for keyspace %s; it takes '%s'"
              .formatted(String.join(", ", rest.keySet()), strategy.className(), keyspace, key));
    }
    return new Replication(strategy, Map.of(key, own == null ? general : factor(own)));
  }

  private static Strategy strategy(@Nullable String name) {
    if (name == null) {
      throw CqlException.config("Missing replication strategy class; write " + EXAMPLE);
    }
    String className = name.contains(".") ? name : "org.apache.cassandra.locator." + name;
    for (Strategy strategy : List.of(Strategy.SIMPLE, Strategy.NETWORK_TOPOLOGY)) {
      if (strategy.className().equals(className)) {
        return strategy;
      }
    }
    throw CqlException.config(
        "Unable to find replication strategy class '%s'; use %s"
            .formatted(name, "NetworkTopologyStrategy or SimpleStrategy"));
  }

  private static int factor(String text) {
    if (text.matches("\\d+/\\d+")) {
      throw CqlException.config(
          "Transient replication ('" + text + "') is not supported; give one number");
    }
    if (!text.matches("\\d{1,9}")) {
      throw CqlException.config(
          "Replication factor must be a non-negative integer, not '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
