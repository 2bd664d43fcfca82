package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The smallest node outlives many connections that each ask for the most that it allows. */
@ExtendWith(Product.class)
class MemoryIT {
  private static final int CONNECTIONS = 24;
  private static final int VALUE_BYTES = (4 << 20) - 200;

  @ParameterizedTest
  @CsvSource({"V4, lz4", "V5, none"})
  void largeValuesAndStatementsTakeTurns(
      String version, String compression, Installation installation) throws Exception {
    DriverConfigLoader config =
        ServerProcess.config(version)
            .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, compression)
            .withInt(DefaultDriverOption.CONNECTION_POOL_LOCAL_SIZE, CONNECTIONS)
            .build();
    try (ServerProcess server =
            ServerProcess.start(installation, "--memory=256m", "--set=request_timeout=2m");
        CqlSession session = server.driver().withConfigLoader(config).build()) {
      session.execute(
          "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
              + " 1}");
      session.execute("CREATE TABLE k.t (k int PRIMARY KEY, v blob)");
      atOnce(session, "INSERT INTO k.t (k, v) VALUES (1, ?)", ByteBuffer.allocate(VALUE_BYTES));
      assertThat(atOnce(session, "SELECT v FROM k.t WHERE k IN (" + "1,".repeat(30_000) + "1)"))
          .allSatisfy(
              rows -> assertThat(rows.one().getByteBuffer(0).remaining()).isEqualTo(VALUE_BYTES));
      assertThat(server.stop()).isZero();
    }
  }

  private static List<AsyncResultSet> atOnce(CqlSession session, String cql, Object... values) {
    SimpleStatement statement = SimpleStatement.newInstance(cql, values);
    List<CompletableFuture<AsyncResultSet>> results =
        IntStream.range(0, CONNECTIONS)
            .mapToObj(_ -> session.executeAsync(statement).toCompletableFuture())
            .toList();
    return results.stream().map(CompletableFuture::join).toList();
  }
}
