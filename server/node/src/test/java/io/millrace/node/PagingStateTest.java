package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.ProtocolError;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A paging state is good for the table that gave it, on any start of the node, and only whole. */
class PagingStateTest {
  private static final String SCAN = "SELECT k, c FROM ks.t";

  @TempDir Path directory;

  @Test
  void refusesAStateThatIsDamagedOrFromElsewhere() {
    try (TestNode node = new TestNode(directory)) {
      CqlSession session = node.session();
      fill(session);
      String partition = SCAN + " WHERE k = 1";
      byte[] state = firstState(session, partition);
      for (int i = 0; i < state.length; i++) {
        byte[] flipped = state.clone();
        flipped[i] ^= (byte) (1 << (i % 8));
        assertRefused(session, partition, flipped);
        assertRefused(session, SCAN, flipped);
        assertRefused(session, partition, Arrays.copyOf(state, i == 0 ? state.length + 1 : i));
      }
      assertRefused(session, SCAN + " WHERE k = 2", state);
      assertRefused(session, SCAN + " WHERE token(k) > token(1)", state);
      assertRefused(session, "SELECT * FROM system_schema.tables", state);
      assertThat(resume(session, partition, state).all()).hasSize(2);

      session.execute("DROP KEYSPACE ks");
      fill(session);
      assertRefused(session, partition, state);
    }
  }

  @Test
  void goesOnAfterARestartWithOtherShardsAndTheLossOfItsRow() {
    byte[] state;
    List<String> all;
    try (TestNode node = new TestNode(directory, "shards=3")) {
      fill(node.session());
      all = CqlFile.run(node.session(), SCAN, false, 0);
      state = firstState(node.session(), SCAN);
      node.session().execute("DELETE FROM t WHERE k = " + all.get(1).charAt(0) + " AND c <= 2");
    }
    try (TestNode node = new TestNode(directory, "shards=2")) {
      all.subList(1, 3).clear();
      assertThat(CqlFile.lines(resume(node.session(), SCAN, state))).isEqualTo(all);
    }
  }

  private static void fill(CqlSession session) {
    TestNode.useNewKeyspace(session, "ks");
    session.execute("CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))");
    session.execute("UPDATE t SET v = 0 WHERE k IN (1, 2, 3) AND c IN (1, 2, 3, 4)");
  }

  private static byte[] firstState(CqlSession session, String query) {
    ResultSet page = session.execute(SimpleStatement.newInstance(query).setPageSize(2));
    ByteBuffer state = page.getExecutionInfo().getPagingState();
    byte[] bytes = new byte[state.remaining()];
    state.get(bytes);
    return bytes;
  }

  private static ResultSet resume(CqlSession session, String query, byte[] state) {
    return session.execute(
        SimpleStatement.newInstance(query).setPageSize(2).setPagingState(ByteBuffer.wrap(state)));
  }

  private static void assertRefused(CqlSession session, String query, byte[] state) {
    assertThatThrownBy(() -> resume(session, query, state))
        .isInstanceOf(ProtocolError.class)
        .hasMessageContaining("paging state");
  }
}
