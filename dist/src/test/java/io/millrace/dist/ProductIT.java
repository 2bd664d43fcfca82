package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Product.class)
class ProductIT {
  static final String KEYSPACE =
      "CREATE KEYSPACE IF NOT EXISTS shop"
          + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // By default a driver takes seconds to close.
  void aDriverWithDefaultSettingsWritesAndPages(Installation product) throws Exception {
    // The log must hold no warning, and a busy build machine can hold a shard up.
    try (ServerProcess server = ServerProcess.start(product, "--set=stall_threshold=1m")) {
      CqlSession session = server.driver().build();
      try {
        session.execute(KEYSPACE);
        session.execute("CREATE TABLE shop.t (k text, c int, PRIMARY KEY (k, c))");
        PreparedStatement insert = session.prepare("INSERT INTO shop.t (k, c) VALUES ('k', ?)");
        IntStream.range(0, 100).forEach(c -> session.execute(insert.bind(c)));

        ResultSet rows =
            session.execute(
                SimpleStatement.newInstance("SELECT c FROM shop.t WHERE k = 'k'").setPageSize(30));
        assertThat(rows.map(row -> row.getInt(0)).all())
            .isEqualTo(IntStream.range(0, 100).boxed().toList());
        assertThat(rows.getExecutionInfos()).hasSize(4);
        assertThat(session.getContext().getProtocolVersion()).isEqualTo(ProtocolVersion.V5);
        assertThat(session.getMetadata().getKeyspace("shop").orElseThrow().getTable("t"))
            .isPresent();
        assertThat(session.getMetadata().getTokenMap().orElseThrow().getTokenRanges()).isNotEmpty();
      } finally {
        session.closeAsync();
      }
      assertThat(server.stop()).isZero();
      assertThat(server.log()).doesNotContainIgnoringCase("warn", "error").endsWith("Stopped\n");
    }
    assertThat(product.run("verify", "--data-dir", "data"))
        .isEqualTo(new Installation.Result(0, ""));
  }

  @Test
  void aSnapshotOutlivesItsDataDirectory(Installation product) throws Exception {
    Path work = product.workingDirectory();
    Installation nodetool =
        new Installation(product.launcher().resolveSibling("nodetool"), work, Map.of());
    try (ServerProcess server = ServerProcess.start(product, "--shards=1");
        CqlSession session = server.connect("V5")) {
      session.execute(KEYSPACE);
      session.execute("CREATE TABLE shop.t (k int PRIMARY KEY)");
      IntStream.range(0, 20).forEach(k -> session.execute("INSERT INTO shop.t (k) VALUES (?)", k));
      assertThat(nodetool.run("-p", "" + server.adminPort(), "snapshot", "-t", "monday").status())
          .isZero();
      FileTrees.copy(work.resolve("data/snapshots/monday"), work.resolve("backup"));
      assertThat(server.stop()).isZero();
    }
    FileTrees.delete(work.resolve("data"));
    try (ServerProcess server = ServerProcess.start(product, "--shards=2");
        CqlSession session = server.connect("V5")) {
      assertThat(
              nodetool.run("-p", "" + server.adminPort(), "restore", "--from", "backup").status())
          .isZero();
      assertThat(session.execute("SELECT k FROM shop.t").all()).hasSize(20);
    }
  }

  @Test
  void aDirectoryInUseIsRefused(Installation product) throws Exception {
    try (ServerProcess server = ServerProcess.start(product)) {
      assertRefused(product.run("server", "--port=0", "--set=admin.port=0"), "in use");
      assertRefused(product.run("verify", "--data-dir=data"), "in use");
      assertThat(product.run("-p", "" + server.adminPort(), "status").output()).contains("\nUN ");
    }
  }

  @Test
  void aTakenPortOrABadSettingIsRefused(Installation product) throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      assertRefused(product.run("server", "--port=" + port, "--set=admin.port=0"), ":" + port);
      assertRefused(product.run("server", "--port=0", "--set=admin.port=" + port), ":" + port);
    }
    assertRefused(product.run("server", "--memory", "4"), "--memory: memory cannot be '4'");
  }

  @Test
  void theLauncherFindsMemoryWhereTheServerDoes(Installation product) throws Exception {
    Path work = product.workingDirectory();
    Path link = Files.createSymbolicLink(work.resolve("link"), product.launcher());
    Installation linked = new Installation(link, work, Map.of("MILLRACE_CONFIG", "my.yaml"));
    Files.writeString(work.resolve("my.yaml"), "\uFEFF\"memory\": 300 MiB # or 1g\r\n# memory: 2g");
    assertMemory("300m", linked);
    assertMemory("400m", linked.with("MILLRACE_MEMORY", "400m"));
    assertMemory(
        "1024m", linked.with("MILLRACE_MEMORY", "400m"), "--memory=2g", "--set", "memory=1G");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theProcessStaysWithinItsMemory(Installation product) throws Exception {
    byte[] value = new byte[64 << 10];
    new Random(1).nextBytes(value);
    int rows = 5000;
    try (ServerProcess server = ServerProcess.start(product, "--memory=256m");
        CqlSession session = server.connect("V4")) {
      session.execute(KEYSPACE);
      session.execute("CREATE TABLE shop.t (k int PRIMARY KEY, v blob)");
      PreparedStatement insert = session.prepare("INSERT INTO shop.t (k, v) VALUES (?, ?)");
      PreparedStatement select = session.prepare("SELECT v FROM shop.t WHERE k = ?");
      for (int first = 0; first < rows; first += 50) {
        CompletableFuture.allOf(
                IntStream.range(first, first + 50)
                    .mapToObj(k -> session.executeAsync(insert.bind(k, ByteBuffer.wrap(value))))
                    .map(CompletionStage::toCompletableFuture)
                    .toArray(CompletableFuture[]::new))
            .join();
      }
      for (int k = 0; k < rows; k += 10) {
        assertThat(session.execute(select.bind(k)).one().getByteBuffer(0))
            .isEqualTo(ByteBuffer.wrap(value));
      }
      String status = Files.readString(Path.of("/proc/" + server.process().pid() + "/status"));
      long peakKib = Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
      assertThat(peakKib).isLessThan(256 << 10);
    }
  }

  private static void assertMemory(String size, Installation product, String... options)
      throws Exception {
    try (ServerProcess server = ServerProcess.start(product, options)) {
      assertThat(server.log()).contains("memory " + size);
    }
  }

  private static void assertRefused(Installation.Result result, String reason) {
    assertThat(result.output()).startsWith("millrace: ").contains(reason).hasLineCount(1);
    assertThat(result.status()).isEqualTo(1);
  }
}
