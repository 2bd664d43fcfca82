package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import io.millrace.dist.RegisterHistory.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Kills one node of a healthy cluster, and sees what that costs the clients. */
record Failover(FaultyCluster cluster, FaultLoad load) {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * Returns how long the slowest register took to decide a proposal again. Empty if the survivors
   * also lost touch with each other, as on a machine that stalls: then more than one node failed.
   */
  Optional<Duration> kill(FaultyNode victim) throws IOException, InterruptedException {
    load.setTimeout(PATIENCE);
    load.awaitSent();
    List<FaultyNode> survivors =
        cluster.nodes().stream().filter(node -> !node.equals(victim)).toList();
    long lostBefore = peersLost(survivors);
    int failedBefore = load.failures().size();
    long killedNs = System.nanoTime();
    victim.kill();
    long deadNs = System.nanoTime();
    // A node logs the loss a moment before its shard stops sending requests there.
    while (peersLost(survivors) < lostBefore + survivors.size()
        || !survivors.stream().allMatch(node -> load.missesAReplica(node.address()))) {
      waitALittle(killedNs, "the survivors to notice");
    }
    long noticedNs = System.nanoTime();
    while (resumedNs(noticedNs) == Long.MAX_VALUE) {
      waitALittle(killedNs, "transactions to resume");
    }
    load.awaitSent();
    load.setTimeout(FaultLoad.USUAL_TIMEOUT);
    if (peersLost(survivors) > lostBefore + survivors.size()) {
      return Optional.empty();
    }
    // A transaction also goes to the victim if a survivor passes it on to its leader there.
    assertThat(
            load.failures().stream()
                .skip(failedBefore)
                .filter(failure -> !failure.transaction() || failure.startNs() > noticedNs)
                .filter(failure -> !wentTo(victim, failure.error().getExecutionInfo()))
                .map(failure -> describe(failure, noticedNs)))
        .as("errors of requests that were not in flight to %s", victim)
        .isEmpty();
    return Optional.of(Duration.ofNanos(resumedNs(deadNs) - killedNs));
  }

  private static String describe(FaultLoad.Failure failure, long noticedNs) {
    return "%s, caused by %s, begun %d ms after the survivors noticed"
        .formatted(
            failure.error(),
            failure.error().getCause(),
            (failure.startNs() - noticedNs) / 1_000_000);
  }

  private static boolean wentTo(FaultyNode victim, ExecutionInfo request) {
    return request != null
        && request.getCoordinator() != null
        && FaultLoad.isAt(request.getCoordinator(), victim.address());
  }

  private static long peersLost(List<FaultyNode> nodes) throws IOException {
    long sum = 0;
    for (FaultyNode node : nodes) {
      sum += node.peersLost();
    }
    return sum;
  }

  /** When every register had applied a proposal made after that time, if it has. */
  private long resumedNs(long afterNs) {
    return load.registers().stream()
        .mapToLong(
            register ->
                register.operations().stream()
                    .filter(done -> done.kind() == Kind.APPLIED && done.startNs() > afterNs)
                    .mapToLong(RegisterHistory.Operation::endNs)
                    .min()
                    .orElse(Long.MAX_VALUE))
        .max()
        .orElseThrow();
  }

  private static void waitALittle(long sinceNs, String what) throws InterruptedException {
    assertThat(Duration.ofNanos(System.nanoTime() - sinceNs))
        .as("the wait for " + what)
        .isLessThan(PATIENCE);
    Thread.sleep(50);
  }
}
