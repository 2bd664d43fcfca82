package io.millrace.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.LifeCycle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VoterTest {
  private static final class SlowToStop extends SnapshotMachine {
    final CompletableFuture<Void> stopping = new CompletableFuture<>();
    final CompletableFuture<Void> mayStop = new CompletableFuture<>();

    @Override
    protected boolean apply(long term, byte[] entry) {
      return true;
    }

    @Override
    protected byte[] save() {
      return new byte[0];
    }

    @Override
    protected void restore(byte[] snapshot) {}

    @Override
    public void close() {
      stopping.complete(null);
      mayStop.join();
    }
  }

  @Test
  void closingWaitsForAStopThatRatisHasBegun(@TempDir Path directory) throws Exception {
    UUID self = new UUID(1, 1);
    SlowToStop machine = new SlowToStop();
    Voter voter =
        new RaftGroups(self, new FaultyPeers().of(self))
            .open(
                new UUID(2, 2),
                directory,
                List.of(),
                RaftSettings.of(128, RaftSettings.MAX_ENTRY_BYTES),
                machine);
    RaftServer.Division division = machine.getServer().join().getDivision(machine.getGroupId());
    Thread.ofPlatform().start(() -> assertThatNoException().isThrownBy(division::close));
    machine.stopping.join();
    assertThat(voter.hasStopped()).isTrue();

    var _ = machine.mayStop.completeOnTimeout(null, 500, TimeUnit.MILLISECONDS);
    voter.close();
    assertThat(machine.mayStop).isDone();
    assertThat(division.getInfo().getLifeCycleState()).isEqualTo(LifeCycle.State.CLOSED);
  }
}
