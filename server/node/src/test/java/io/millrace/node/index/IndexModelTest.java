package io.millrace.node.index;

import com.datastax.oss.driver.api.core.CqlSession;
import io.millrace.node.TestNode;
import io.millrace.node.cluster.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every indexed query equals the same query by filtering, whatever happens to the node. */
class IndexModelTest {
  private static final int SEEDS = Integer.getInteger("millrace.seeds.factor", 1);

  @Test
  void acrossFlushesCompactionsCrashesAndShardCounts(@TempDir Path directory) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Twins twins = new Twins(seed);
      Path first = directory.resolve("first" + seed);
      Path crashed = directory.resolve("crashed" + seed);
      try (TestNode node = new TestNode(first)) {
        CqlSession session = node.sessionInNewKeyspace("ks");
        twins.create(session);
        twins.index(session, 0);
        twins.write(session, 40);
        twins.index(session, 1);
        twins.write(session, 30);
        twins.compare(node.node(), 60);
        // What is in sorted files but in no commit of an index must come back from the log too.
        twins.write(session, 10);
        node.node().maintenance().flush(node.tablesOf("ks"));
        twins.write(session, 10);
        copyAsACrashLeavesIt(first, crashed);
      }
      for (int shards : List.of(2 + seed % 2, 1)) {
        try (TestNode node = new TestNode(crashed, "shards=" + shards)) {
          CqlSession session = node.session();
          session.execute("USE ks");
          twins.compare(node.node(), 40);
          twins.write(session, 20);
          node.node().maintenance().flush(node.tablesOf("ks"));
          node.node().maintenance().compact(node.tablesOf("ks"));
          twins.write(session, 5);
          twins.compare(node.node(), 40);
        }
      }
    }
  }

  /** The indexes last, since they are never behind what the manifests say of them. */
  private static void copyAsACrashLeavesIt(Path from, Path to) throws IOException {
    Path indexes = from.resolve("indexes");
    for (boolean whole = false; !whole; ) {
      try {
        IOUtils.rm(to);
        copy(from, to, file -> !file.startsWith(indexes));
        copy(indexes, to.resolve("indexes"), _ -> true);
        whole = true;
      } catch (NoSuchFileException | UncheckedIOException _) {
        // A merge or a commit has removed a file meanwhile.
      }
    }
  }

  private static void copy(Path from, Path to, Predicate<Path> wanted) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      for (Path file : all.filter(wanted).toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  @Test
  void inAClusterWhoseReplicasDifferAndThatGrows(@TempDir Path directory) {
    try (TestCluster cluster =
        new TestCluster(directory, "hints.window=1ms", "repair.share=0").grownTo(3)) {
      CqlSession session = cluster.session();
      session.execute(
          "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
              + " 3}");
      session.execute("USE ks");
      Twins twins = new Twins(7);
      twins.create(session);
      twins.index(session, 0);
      twins.index(session, 1);
      twins.write(session, 15);
      cluster.stop(3);
      twins.write(session, 15);
      cluster.start(3);
      cluster.awaitRest();
      cluster.stop(1);
      cluster.awaitRest();
      twins.compare(cluster.node(3), 40);
      // Now one of the two replicas that answer for some tokens has them by streaming alone.
      cluster.start(1);
      cluster.grownTo(4).stop(2);
      cluster.awaitRest();
      twins.compare(cluster.node(4), 20);
    }
  }
}
