package io.millrace.node.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.millrace.node.TestNode;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AdminServerTest {
  private TestNode node;
  private AdminServer admin;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    node = new TestNode(directory, "admin.port=0", "admin.host_names=db, db.example");
    admin =
        new AdminServer(
            node.node(), () -> List.of(Route.command("/slow", AdminServerTest::failHalfWay)));
  }

  @AfterAll
  void stop() {
    admin.close();
    node.close();
  }

  @Test
  void metricsFollowTheWork() throws IOException {
    CqlSession session = node.sessionInNewKeyspace("k");
    session.execute("CREATE TABLE k.t (k int PRIMARY KEY)");
    String before = scrape();
    for (int k = 0; k < 20; k++) {
      session.execute("INSERT INTO k.t (k) VALUES (" + k + ")");
    }
    // A stage counts a batch after its replies have left; a flush follows that on every shard.
    node.node().maintenance().flush(node.node().catalog().tables());
    String after = scrape();

    String applied = "millrace_stage_items_total\\{.*stage=\"memtable apply\".*";
    assertThat(sum(after, applied) - sum(before, applied)).isEqualTo(20);
    assertThat(sum(after, "millrace_requests_total.*"))
        .isGreaterThanOrEqualTo(sum(before, "millrace_requests_total.*") + 20);
    for (String name :
        new String[] {
          "connections", "stage_batches_total", "stage_run_seconds_total", "disk_writes_total"
        }) {
      assertThat(sum(after, "millrace_" + name + "\\{.*")).as(name).isPositive();
    }
    assertThat(after)
        .contains("millrace_stage_depth{shard=\"1\"", "millrace_stage_wait_seconds_total{");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /flush                      | Host: localhost:1;X-Millrace-Command: yes           | 200
          POST /flush?keyspace=system      | Host: [::1]:1;X-Millrace-Command: yes               | 200
          GET /flush                       | Host: 127.0.0.1;X-Millrace-Command: yes             | 405
          POST /flush                      | Host: 127.0.0.1;Content-Type: text/plain            | 403
          POST /flush                      | Host: 127.0.0.1;X-Millrace-Command: y;Origin: null  | 403
          OPTIONS /flush                   | Host: 127.0.0.1;Origin: http://page.example         | 403
          GET /metrics                     | Host: localhost:1;Origin: http://localhost:2        | 403
          GET /metrics                     | Host: localhost:1;Origin: http://localhost:1        | 200
          GET /metrics                     | Host: localhost:1;Sec-Fetch-Site: same-site         | 403
          GET /metrics                     | Host: DB.example:9180                               | 200
          GET /metrics                     | Host: 127.0.0.1.page.example:9180                   | 403
          GET /nothing                     | Host: 127.0.0.1                                     | 404
          GET /status?keyspace=%3Cb%3E     | Host: 127.0.0.1                                     | 404
          GET /status?table=t              | Host: 127.0.0.1                                     | 400
          GET /status?keyspace=%zz         | Host: 127.0.0.1                                     | 400
          POST /clearsnapshot?all=true&kyspace=k | Host: 127.0.0.1;X-Millrace-Command: yes     | 400
          POST /repair?force=no            | Host: 127.0.0.1;X-Millrace-Command: yes             | 400
          POST /decommission?force=yes     | Host: 127.0.0.1;X-Millrace-Command: yes             | 400
          nonsense                         | Host: 127.0.0.1                                     | 400
          """)
  void onlyAnOperatorsRequestIsCarriedOut(String line, String headers, int status)
      throws IOException {
    assertThat(send(line, headers))
        .startsWith("HTTP/1.1 " + status)
        .contains("content-type: text/plain", "nosniff")
        .doesNotContainIgnoringCase("access-control-allow");
  }

  @Test
  void progressGoesToThoseWhoAskAndTheOutcomeFollowsIt() throws IOException {
    String headers = "Host: localhost;X-Millrace-Command: yes";
    assertThat(send("POST /slow", headers + ";Accept: " + Progress.TYPE))
        .startsWith("HTTP/1.1 200")
        .containsSubsequence("\nprogress half status 200\n", "\nstatus 409\nNo.\n");
    assertThat(send("POST /slow", headers)).startsWith("HTTP/1.1 409").endsWith("\r\n\r\nNo.\n");
  }

  private static void failHalfWay(Call call) {
    call.progress("half\nstatus 200");
    throw new Refusal(HttpResponseStatus.CONFLICT, "No.");
  }

  private String scrape() throws IOException {
    return send("GET /metrics", "Host: localhost");
  }

  private static double sum(String metrics, String series) {
    return metrics
        .lines()
        .filter(line -> line.matches(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private String send(String line, String headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), admin.port())) {
      String request = line + " HTTP/1.1;" + headers + ";;";
      socket.getOutputStream().write(request.replace(";", "\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
