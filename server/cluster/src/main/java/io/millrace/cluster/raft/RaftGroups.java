package io.millrace.cluster.raft;

import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.peer.PeerException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;

/**
 * The Raft groups that a node takes part in. Each has a Ratis server of its own, so each has its
 * own settings and directory, and opens only when its owner is ready. Its owner closes it. Any
 * thread may call.
 */
public final class RaftGroups {
  private final UUID self;
  private final PeerRpc rpc;
  private final Map<RaftGroupId, VoterInbox> inboxes = new ConcurrentHashMap<>();

  public RaftGroups(UUID self, PeerCalls calls) {
    this.self = self;
    rpc = new PeerRpc(calls, this::addressee);
    ExitUtils.disableSystemExit();
  }

  private VoterInbox addressee(RaftRpcRequestProto request) {
    VoterInbox inbox = inboxes.get(RaftGroupId.valueOf(request.getRaftGroupId().getId()));
    if (inbox == null) {
      throw PeerException.failed("this node is not in that Raft group");
    }
    return inbox;
  }

  /**
   * Starts this node's part of a group, from what the directory holds.
   *
   * @param founders the first voters, which count only until the log names others; none for a node
   *     that a leader is about to add
   * @param properties from {@link RaftSettings}
   */
  public Voter open(
      UUID group,
      Path directory,
      List<UUID> founders,
      RaftProperties properties,
      SnapshotMachine machine)
      throws IOException {
    RaftGroupId id = RaftGroupId.valueOf(group);
    RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
    Parameters parameters = new Parameters();
    parameters.put(PeerRpcType.PARAMETER, rpc, PeerRpc.class);
    RaftServer server =
        RaftServer.newBuilder()
            .setServerId(Voter.peer(self).getId())
            .setGroup(RaftGroup.valueOf(id, founders.stream().map(Voter::peer).toList()))
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStateMachine(machine)
            .setProperties(properties)
            .setParameters(parameters)
            .build();
    try {
      server.start();
      VoterInbox inbox = new VoterInbox(server.getDivision(id), machine);
      Voter voter = new Voter(server, id, () -> inboxes.remove(id, inbox));
      inboxes.put(id, inbox);
      return voter;
    } catch (IOException | RuntimeException e) {
      server.close();
      throw e;
    }
  }
}
