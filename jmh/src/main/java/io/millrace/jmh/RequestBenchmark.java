package io.millrace.jmh;

import io.millrace.node.Node;
import io.millrace.node.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Whole prepared requests against a one-shard node in this JVM, over loopback and a real disk, with
 * 1,024 in flight. Its allocation is that of all threads: sockets, flushes and compactions too.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 3)
@Measurement(iterations = 3, time = 3)
public class RequestBenchmark {
  private static final int CONNECTIONS = 8;
  private static final int DEPTH = 128;
  private static final int KEYS = 1_000_000;

  @Param({"128", "1"})
  public int maxBatch;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<PipelinedClient> clients = new ArrayList<>();
  private Path directory;
  private Node node;
  private byte[] insert;
  private byte[] select;
  private int turn;

  @Setup
  public void start() throws IOException {
    directory = Files.createTempDirectory("millrace");
    node =
        Node.start(
            Settings.of(
                "data_dir=" + directory,
                "port=0",
                "shards=1",
                "memory=4g",
                "stages.max_batch=" + maxBatch));
    for (int i = 0; i < CONNECTIONS; i++) {
      clients.add(new PipelinedClient(node.cqlPort()));
    }
    PipelinedClient first = clients.getFirst();
    first.query(
        "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
            + " 1}");
    first.query("CREATE TABLE shop.items (k bigint PRIMARY KEY, v blob)");
    insert = first.prepare("INSERT INTO shop.items (k, v) VALUES (?, ?)");
    select = first.prepare("SELECT v FROM shop.items WHERE k = ?");
    for (int key = 0; key < KEYS; key += DEPTH) {
      PipelinedClient client = nextClient();
      for (int i = 0; i < DEPTH; i++) {
        client.execute(insert, key + i, true);
      }
      client.send();
    }
  }

  @Benchmark
  @OperationsPerInvocation(DEPTH)
  public void read() throws IOException {
    sendBatch(select, false);
  }

  @Benchmark
  @OperationsPerInvocation(DEPTH)
  public void write() throws IOException {
    sendBatch(insert, true);
  }

  private void sendBatch(byte[] id, boolean write) throws IOException {
    PipelinedClient client = nextClient();
    for (int i = 0; i < DEPTH; i++) {
      client.execute(id, write ? random.nextLong() : random.nextInt(KEYS), write);
    }
    client.send();
  }

  private PipelinedClient nextClient() throws IOException {
    turn = (turn + 1) % CONNECTIONS;
    clients.get(turn).awaitReplies();
    return clients.get(turn);
  }

  @TearDown
  public void stop() throws IOException {
    for (PipelinedClient client : clients) {
      client.close();
    }
    node.close();
    DiskShard.delete(directory);
  }
}
