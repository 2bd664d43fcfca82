package io.millrace.cluster.raft;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;

/** This node's part in one Raft group. Any thread may call. */
public final class Voter implements AutoCloseable {
  private static final int HAND_OVER_MILLIS = 3000;
  private static final long STOP_NS = TimeUnit.SECONDS.toNanos(30);
  private static final long LOOK_NS = TimeUnit.MILLISECONDS.toNanos(10);

  private final RaftServer server;
  private final RaftGroupId group;
  private final RaftServer.Division division;
  private final Runnable onClose;

  Voter(RaftServer server, RaftGroupId group, Runnable onClose) throws IOException {
    this.server = server;
    this.group = group;
    this.onClose = onClose;
    division = server.getDivision(group);
  }

  static RaftPeer peer(UUID member) {
    return RaftPeer.newBuilder().setId(member.toString()).build();
  }

  private static UUID member(RaftPeerId peer) {
    return UUID.fromString(peer.toString());
  }

  public UUID member() {
    return member(server.getId());
  }

  /** Ratis stops a voter whose disk fails, or that hears that it has been removed. */
  public boolean hasStopped() {
    return division.getInfo().getLifeCycleState().isClosingOrClosed();
  }

  /** Whether it leads, as far as it knows, and has applied all that earlier leaders committed. */
  public boolean leads() {
    return division.getInfo().isLeaderReady();
  }

  public long term() {
    return division.getInfo().getCurrentTerm();
  }

  /** The voters in its log's last configuration, and during a change those of the one before. */
  public Set<UUID> voters() {
    return division.getRaftConf().getAllPeers().stream()
        .map(peer -> member(peer.getId()))
        .collect(Collectors.toSet());
  }

  /**
   * Logs an entry, and gives the state machine's answer. It fails unless this node leads. An entry
   * that is submitted again under the same id within a minute, here or elsewhere, is applied once.
   */
  public CompletableFuture<byte[]> submit(UUID id, byte[] entry) throws IOException {
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(ClientId.valueOf(id))
            .setServerId(server.getId())
            .setGroupId(group)
            .setCallId(1)
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
            .build();
    return server
        .submitClientRequestAsync(request)
        .thenApply(reply -> checked(reply).getMessage().getContent().toByteArray());
  }

  /** Makes another voter the leader. */
  public CompletableFuture<?> handOver(UUID successor) throws IOException {
    return server
        .transferLeadershipAsync(
            new TransferLeadershipRequest(
                ClientId.randomId(),
                server.getId(),
                group,
                1,
                peer(successor).getId(),
                HAND_OVER_MILLIS))
        .thenApply(Voter::checked);
  }

  /**
   * Changes the voters, one at a time. A new one must have opened the group. A leader must hand
   * over rather than remove itself, which can deadlock Ratis with an entry that is being submitted.
   */
  public CompletableFuture<?> setVoters(Collection<UUID> voters) throws IOException {
    List<RaftPeer> peers = voters.stream().map(Voter::peer).toList();
    return server
        .setConfigurationAsync(
            new SetConfigurationRequest(ClientId.randomId(), server.getId(), group, 1, peers))
        .thenApply(Voter::checked);
  }

  private static RaftClientReply checked(RaftClientReply reply) {
    if (!reply.isSuccess()) {
      throw new CompletionException(reply.getException());
    }
    return reply;
  }

  /**
   * Returns when the directory is free to be opened again or deleted. Ratis does not wait for a
   * stop that it has begun by itself.
   */
  @Override
  public void close() throws IOException {
    onClose.run();
    server.close();
    long startNs = System.nanoTime();
    while (division.getInfo().getLifeCycleState() == LifeCycle.State.CLOSING
        && !Thread.currentThread().isInterrupted()) {
      if (System.nanoTime() - startNs > STOP_NS) {
        throw new IOException("The Raft group " + group + " does not stop");
      }
      LockSupport.parkNanos(LOOK_NS);
    }
  }
}
