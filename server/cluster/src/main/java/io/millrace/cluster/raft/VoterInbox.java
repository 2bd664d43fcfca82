package io.millrace.cluster.raft;

import io.millrace.cluster.peer.PeerException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands what leaders send to one voter, one call at a time. After a pause or a partition, calls
 * arrive late and together, which Ratis 3.3 does not survive: a snapshot that lands while the last
 * is being loaded is never loaded, so the voter applies nothing more and is useless once elected;
 * and one that lands during an append drops the append's write. Any thread may call.
 */
final class VoterInbox {
  private static final Logger LOG = LoggerFactory.getLogger(VoterInbox.class);

  /** By then the caller has given up. */
  private static final int QUEUE_SECONDS = 3;

  /** A voter that stops leaves its appends unanswered. */
  private static final int APPEND_SECONDS = 60;

  private final RaftServer.Division division;
  private final SnapshotMachine machine;
  private final Lock lock = new ReentrantLock(true);

  VoterInbox(RaftServer.Division division, SnapshotMachine machine) {
    this.division = division;
    this.machine = machine;
  }

  RaftServer server() {
    return division.getRaftServer();
  }

  AppendEntriesReplyProto append(AppendEntriesRequestProto request) throws Exception {
    return inTurn(() -> server().appendEntriesAsync(request).get(APPEND_SECONDS, TimeUnit.SECONDS));
  }

  InstallSnapshotReplyProto install(InstallSnapshotRequestProto request) throws Exception {
    return inTurn(
        () -> {
          InstallSnapshotReplyProto reply = server().installSnapshot(withoutStaleVoters(request));
          while (machine.isLoading() && division.getInfo().isAlive()) {
            Thread.sleep(1);
          }
          checkLog(TermIndex.valueOf(request.getSnapshotChunk().getTermIndex()));
          return reply;
        });
  }

  /** Ratis takes the list of voters even from a request that it turns down. */
  private InstallSnapshotRequestProto withoutStaleVoters(InstallSnapshotRequestProto request) {
    boolean addsNothing =
        request.getSnapshotChunk().getTermIndex().getIndex()
                <= division.getRaftLog().getLastCommittedIndex()
            && request.getLastRaftConfigurationLogEntryProto().getIndex()
                <= division.getRaftConf().getLogEntryIndex();
    return addsNothing || request.getLeaderTerm() < division.getInfo().getCurrentTerm()
        ? request.toBuilder().clearLastRaftConfigurationLogEntryProto().build()
        : request;
  }

  /** Ratis keeps a deposed leader's entries, and would pass them on. Opening anew drops them. */
  private void checkLog(TermIndex snapshot) throws IOException {
    TermIndex logged = division.getRaftLog().getTermIndex(snapshot.getIndex());
    if (logged != null
        && !logged.equals(snapshot)
        && division.getRaftLog().getSnapshotIndex() == snapshot.getIndex()) {
      throw new IOException("The log has " + logged + " where the snapshot has " + snapshot);
    }
  }

  /**
   * Ratis does not undo a call that fails half way, and may then never stand for election again. So
   * the voter is stopped, and its owner opens it anew from its files.
   */
  private <T> T inTurn(Callable<T> call) throws Exception {
    if (!lock.tryLock(QUEUE_SECONDS, TimeUnit.SECONDS)) {
      throw PeerException.failed("the voter is busy");
    }
    try {
      return call.call();
    } catch (Exception e) {
      if (!(e instanceof InterruptedException) && division.getInfo().isAlive()) {
        LOG.warn("{} is stopped, to be opened again", division.getMemberId(), e);
        division.close();
      }
      throw e;
    } finally {
      lock.unlock();
    }
  }
}
