package io.millrace.query.schema;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.ErrorCode;
import io.millrace.protocol.types.NativeType;
import java.util.List;
import java.util.SplittableRandom;

/** Makes schema statements from a seed. Names are few, so statements meet and many are refused. */
final class RandomSchema {
  private static final List<String> NAMES =
      List.of("a", "b", "key", "\"A\"", "\"select\"", "\"it's \"\"x\"\"; --\"", "\"é\"");
  private static final List<String> TYPES = List.of("u", "v", "\"int\"", "\"U v\"");
  private static final List<String> OPTIONS =
      List.of(
          "comment = 'it''s; /* é'",
          "default_time_to_live = 60",
          "bloom_filter_fp_chance = 0.0001",
          "crc_check_chance = 1e-9",
          "caching = {'rows_per_partition': 5}",
          "speculative_retry = 'min(99.5percentile, 3ms)'",
          "compression = {'enabled': false}",
          "compression = {'class': 'ZstdCompressor'}",
          "compaction = {'class': 'LeveledCompactionStrategy'}",
          "compaction = {'class': 'UnifiedCompactionStrategy'}");

  private final SplittableRandom random;

  RandomSchema(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Runs this many statements in the keyspace {@code ks}, which it creates. */
  void fill(Schema schema, int statements) {
    schema.run("CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy'}");
    schema.run("USE ks");
    for (int i = 0; i < statements; i++) {
      String cql = statement();
      try {
        schema.run(cql);
      } catch (CqlException e) {
        if (e.code() == ErrorCode.SYNTAX_ERROR) {
          throw new AssertionError(cql, e);
        }
      }
    }
  }

  private String statement() {
    String table = "TABLE " + pick(List.of("t", "\"T\"", "\"from\""));
    String type = "TYPE " + pick(TYPES);
    return switch (random.nextInt(16)) {
      case 0, 1, 2 -> "CREATE " + table + tableBody();
      case 3, 4 -> "ALTER " + table + " ADD " + column() + pick(List.of("", "", " STATIC"));
      case 5, 6 ->
          "ALTER " + table + " DROP " + pick(NAMES) + pick(List.of("", " USING TIMESTAMP -7"));
      case 7 -> "ALTER " + table + rename();
      case 8 -> "ALTER " + table + " WITH " + pick(OPTIONS);
      case 9, 10 -> "CREATE " + type + " (" + column() + ", " + column() + ")";
      case 11, 12, 13 -> "ALTER " + type + " ADD " + column();
      case 14 -> "ALTER " + type + rename();
      default -> "DROP " + pick(List.of(table, type, type));
    };
  }

  private String tableBody() {
    String key = pick(List.of("p", "(p, c)", "p, c", "p, c"));
    String order =
        key.equals("p, c")
            ? "CLUSTERING ORDER BY (c " + pick(List.of("ASC", "DESC")) + ") AND "
            : "";
    return " (p int, c frozen<tuple<%s>>, %s, %s, PRIMARY KEY (%s)) WITH %s%s"
        .formatted(type(1), column(), column(), key, order, pick(OPTIONS));
  }

  private String rename() {
    return " RENAME " + pick(List.of("p", pick(NAMES))) + " TO " + pick(NAMES);
  }

  private String column() {
    return pick(NAMES) + ' ' + type(2);
  }

  private String type(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 11)) {
      case 0 -> pick(List.of(NativeType.values())).cqlName();
      case 1 -> pick(List.of("ascii", "text"));
      case 2 -> "frozen<" + pick(TYPES) + ">";
      case 3, 4 -> pick(TYPES);
      case 5 -> "list<" + type(depth - 1) + ">";
      case 6 -> "frozen<set<" + type(depth - 1) + ">>";
      case 7 -> "map<" + type(depth - 1) + ", " + type(depth - 1) + ">";
      case 8 -> "tuple<" + type(depth - 1) + ">";
      case 9 -> "vector<" + type(depth - 1) + ", 2>";
      default -> "int";
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
