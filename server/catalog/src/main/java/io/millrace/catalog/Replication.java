package io.millrace.catalog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many copies a keyspace keeps, and where.
 *
 * @param factors {@value #FACTOR} for the simple strategy; each data centre's for the other
 */
public record Replication(Strategy strategy, Map<String, Integer> factors) {
  /** The simple strategy's only option. */
  public static final String FACTOR = "replication_factor";

  /** Each node has data of its own, as in the system keyspaces. */
  public static final Replication LOCAL = new Replication(Strategy.LOCAL, Map.of());

  /** The ways to place replicas. */
  public enum Strategy {
    SIMPLE("SimpleStrategy"),
    NETWORK_TOPOLOGY("NetworkTopologyStrategy"),
    LOCAL("LocalStrategy");

    private final String simpleName;

    Strategy(String simpleName) {
      this.simpleName = simpleName;
    }

    /** The name that drivers know the strategy by. */
    public String className() {
      return "org.apache.cassandra.locator." + simpleName;
    }

    public String simpleName() {
      return simpleName;
    }
  }

  public Replication {
    factors = Collections.unmodifiableMap(new TreeMap<>(factors));
  }

  public static Replication simple(int factor) {
    return new Replication(Strategy.SIMPLE, Map.of(FACTOR, factor));
  }

  /** The number of replicas in the whole cluster. */
  public int totalFactor() {
    long total = strategy == Strategy.LOCAL ? 1 : 0;
    for (int factor : factors.values()) {
      total += factor;
    }
    return Math.clamp(total, 0, Integer.MAX_VALUE);
  }

  /** The number of replicas that a LOCAL consistency level counts in this data centre. */
  public int factorIn(String dataCenter) {
    return strategy == Strategy.NETWORK_TOPOLOGY
        ? factors.getOrDefault(dataCenter, 0)
        : totalFactor();
  }

  /** The {@code replication} option as CQL has it, with the class first. */
  public Map<String, String> asMap() {
    Map<String, String> map = new LinkedHashMap<>();
    map.put("class", strategy.className());
    factors.forEach((name, factor) -> map.put(name, factor.toString()));
    return map;
  }
}
