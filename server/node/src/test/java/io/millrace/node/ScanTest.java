package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.millrace.protocol.types.Murmur3;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Scans of a lone node with several shards. The table is thin over most of the ring, and at both of
 * its ends as dense as one of a million rows.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScanTest {
  private static final int SHARDS = 5;
  private static final long DENSE_TOKENS = 1L << 53;
  private static final String FIRST_DENSE = "WHERE token(k) < " + (Long.MIN_VALUE + DENSE_TOKENS);

  private record Item(int k, int c) {}

  private final List<Item> items =
      IntStream.range(0, 300_000)
          .filter(k -> k < 150 || Math.abs(token(k)) > Long.MAX_VALUE - DENSE_TOKENS)
          .boxed()
          .sorted(Comparator.comparingLong(ScanTest::token))
          .flatMap(k -> IntStream.rangeClosed(0, k % 7).mapToObj(c -> new Item(k, c)))
          .toList();
  private TestNode node;

  @BeforeAll
  void fill(@TempDir Path directory) {
    node = new TestNode(directory, "shards=" + SHARDS);
    TestNode.useNewKeyspace(node.session(), "ks");
    node.session().execute("CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))");
    write(item -> item.c % 2 == 0);
    node.node().maintenance().flush(node.tablesOf("ks"));
    write(item -> item.c % 2 == 1);
  }

  @AfterAll
  void close() {
    node.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 60, 500, 5000})
  void givesEveryRowOnceInTokenOrder(int pageSize) {
    assertThat(scan("", pageSize)).isEqualTo(items);
    assertThat(scan("LIMIT 700", pageSize)).isEqualTo(items.subList(0, 700));
    assertThat(scan("PER PARTITION LIMIT 2", pageSize)).isEqualTo(only(item -> item.c < 2));
    assertThat(scan("WHERE c > 3 ALLOW FILTERING", pageSize)).isEqualTo(only(item -> item.c > 3));
  }

  @Test
  void keepsToATokenRange() {
    for (int first = 0; first + 300 < items.size(); first += 97) {
      long from = token(items.get(first).k);
      long to = token(items.get(first + first % 300).k);
      assertThat(scan("WHERE token(k) >= " + from + " AND token(k) <= " + to, 50))
          .isEqualTo(only(item -> token(item.k) >= from && token(item.k) <= to));
    }
  }

  @Test
  void aPageOfADenseRangeIsReadFromFewShards() {
    long before = shardReads();
    int pages = scan(FIRST_DENSE, 10).size() / 10;
    assertThat(pages).isGreaterThan(40);
    assertThat(shardReads() - before).isLessThan(2L * pages);
  }

  private long shardReads() {
    int table = node.tablesOf("ks").getFirst().id();
    return node.node().shards().stream().mapToLong(shard -> shard.traffic().reads(table)).sum();
  }

  private void write(Predicate<Item> which) {
    PreparedStatement insert = node.session().prepare("INSERT INTO t (k, c) VALUES (?, ?)");
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
    only(which).forEach(item -> batch.addStatement(insert.bind(item.k, item.c)));
    node.session().execute(batch.build());
  }

  private List<Item> scan(String clauses, int pageSize) {
    return node.session()
        .execute(SimpleStatement.newInstance("SELECT k, c FROM t " + clauses).setPageSize(pageSize))
        .map(row -> new Item(row.getInt(0), row.getInt(1)))
        .all();
  }

  private List<Item> only(Predicate<Item> which) {
    return items.stream().filter(which).toList();
  }

  private static long token(int key) {
    return Murmur3.token(ByteBuffer.allocate(Integer.BYTES).putInt(key).array(), 0, Integer.BYTES);
  }
}
