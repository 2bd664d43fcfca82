package io.millrace.cluster.raft;

import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.peer.Verb;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import java.util.function.Function;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's messages as peer calls. Raft peers are named by host id and have no addresses, so a group
 * outlives any change of those, and has the peer port's authentication.
 */
final class PeerRpc implements RaftServerRpc {
  private static final Verb VOTE = new Verb("raft.vote", Duration.ofSeconds(3));
  private static final Verb APPEND = new Verb("raft.append", Duration.ofSeconds(3));
  private static final Verb SNAPSHOT = new Verb("raft.snapshot", Duration.ofSeconds(30));
  private static final Verb ELECT = new Verb("raft.elect", Duration.ofSeconds(3));

  private final PeerCalls calls;

  /** Answers for whichever voter a request is addressed to. */
  PeerRpc(PeerCalls calls, Function<RaftRpcRequestProto, VoterInbox> voters) {
    this.calls = calls;
    calls.serve(
        VOTE,
        (_, bytes) -> {
          var request = RequestVoteRequestProto.parseFrom(bytes);
          return voters
              .apply(request.getServerRequest())
              .server()
              .requestVote(request)
              .toByteArray();
        });
    calls.serve(
        APPEND,
        (_, bytes) -> {
          var request = AppendEntriesRequestProto.parseFrom(bytes);
          return voters.apply(request.getServerRequest()).append(request).toByteArray();
        });
    calls.serve(
        SNAPSHOT,
        (_, bytes) -> {
          var request = InstallSnapshotRequestProto.parseFrom(bytes);
          return voters.apply(request.getServerRequest()).install(request).toByteArray();
        });
    calls.serve(
        ELECT,
        (_, bytes) -> {
          var request = StartLeaderElectionRequestProto.parseFrom(bytes);
          return voters
              .apply(request.getServerRequest())
              .server()
              .startLeaderElection(request)
              .toByteArray();
        });
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return RequestVoteReplyProto.parseFrom(send(VOTE, request.getServerRequest(), request));
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return AppendEntriesReplyProto.parseFrom(send(APPEND, request.getServerRequest(), request));
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return InstallSnapshotReplyProto.parseFrom(send(SNAPSHOT, request.getServerRequest(), request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return StartLeaderElectionReplyProto.parseFrom(
        send(ELECT, request.getServerRequest(), request));
  }

  private byte[] send(Verb verb, RaftRpcRequestProto header, MessageLite request)
      throws IOException {
    try {
      UUID member = UUID.fromString(header.getReplyId().toStringUtf8());
      return calls.callAndWait(member, verb, request.toByteArray());
    } catch (PeerException e) {
      throw Thread.currentThread().isInterrupted()
          ? new InterruptedIOException()
          : new IOException(e.getMessage(), e);
    }
  }

  @Override
  public RpcType getRpcType() {
    return new PeerRpcType();
  }

  // The peer port owns the sockets, so there is nothing to open, close or reconnect.

  @Override
  public @Nullable InetSocketAddress getInetSocketAddress() {
    return null;
  }

  @Override
  public void start() {}

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void handleException(RaftPeerId server, Exception e, boolean reconnect) {}

  @Override
  public void close() {}
}
