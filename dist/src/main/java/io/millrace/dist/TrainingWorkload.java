package io.millrace.dist;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.nio.ByteBuffer;
import java.util.List;

/** What applications do in their first moments with a node, in each protocol version. */
final class TrainingWorkload {
  private static final int ROWS = 50;

  private static final List<String> SCHEMA =
      List.of(
          "CREATE KEYSPACE IF NOT EXISTS training"
              + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
          "CREATE TABLE IF NOT EXISTS training.users"
              + " (id uuid PRIMARY KEY, name text, age int, seen timestamp, tags set<text>)"
              + " WITH compression = {'class': 'LZ4Compressor'}",
          "CREATE TABLE IF NOT EXISTS training.events"
              + " (source bigint, time bigint, body blob, PRIMARY KEY (source, time))"
              + " WITH CLUSTERING ORDER BY (time DESC)");

  private static final String USER = "5b6962dd-3f90-4c93-8f61-eabfa4a803e2";

  private static final List<String> UNPREPARED =
      List.of(
          "INSERT INTO training.users (id, name, age) VALUES (" + USER + ", 'name', 30)",
          "UPDATE training.users USING TTL 60 SET age = 31 WHERE id = " + USER,
          "SELECT * FROM training.users WHERE id = " + USER,
          "DELETE FROM training.users WHERE id = " + USER);

  private TrainingWorkload() {}

  static void run(ServerProcess server) {
    for (String version : List.of("V5", "V4")) {
      try (CqlSession session = server.connect(version)) {
        SCHEMA.forEach(session::execute);
        UNPREPARED.forEach(session::execute);
        writeAndRead(session);
      }
    }
  }

  private static void writeAndRead(CqlSession session) {
    PreparedStatement insert =
        session.prepare("INSERT INTO training.events (source, time, body) VALUES (?, ?, ?)");
    PreparedStatement row =
        session.prepare("SELECT body FROM training.events WHERE source = ? AND time = ?");
    PreparedStatement newest =
        session.prepare("SELECT time, body FROM training.events WHERE source = ? LIMIT 10");
    for (long time = 0; time < ROWS; time++) {
      long source = time % 7;
      session.execute(insert.bind(source, time, ByteBuffer.allocate(64)));
      session.execute(row.bind(source, time));
      session.execute(newest.bind(source));
    }
    session
        .execute(SimpleStatement.newInstance("SELECT * FROM training.events").setPageSize(20))
        .forEach(ignored -> {});
  }
}
