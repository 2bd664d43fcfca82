package io.millrace.cluster.transaction;

import io.millrace.catalog.Member;
import io.millrace.catalog.Topology;
import io.millrace.cluster.journal.DurableFiles;
import io.millrace.cluster.membership.Host;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.raft.RaftGroups;
import io.millrace.cluster.raft.RaftSettings;
import io.millrace.cluster.replication.ReplicaSet;
import io.millrace.cluster.replication.Sequencers;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.FileUtils;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/**
 * The groups that this node votes in. Each has a directory, named by its members' numbers, from the
 * first time that it is asked for until one of them has left the cluster. Any thread may call.
 */
final class Groups implements AutoCloseable {
  private static final int ENTRIES_PER_SNAPSHOT = 1024;
  private static final String NAME = "\\d+(-\\d+)*";

  private final Host host;
  private final Path directory;
  private final Supplier<RaftGroups> raft;
  private final Supplier<Sequencers> sequencers;
  private final ClockFloor floor;
  private final Map<ReplicaSet, Group> open = new ConcurrentHashMap<>();
  private boolean closed;

  Groups(
      Host host,
      Path directory,
      Supplier<RaftGroups> raft,
      Supplier<Sequencers> sequencers,
      ClockFloor floor) {
    this.host = host;
    this.directory = directory;
    this.raft = raft;
    this.sequencers = sequencers;
    this.floor = floor;
  }

  /** Never blocks. */
  @Nullable Leadership leadership(ReplicaSet set) {
    Group group = open.get(set);
    return group == null ? null : group.leadership();
  }

  /** Opens the group if it is not open, and keeps it so for a while. */
  synchronized Group open(ReplicaSet set) {
    Group group = open.get(set);
    if (group == null || group.hasStopped()) {
      Topology topology = host.catalog().topology();
      List<UUID> voters = present(topology, set).stream().map(Member::id).toList();
      if (closed || voters.size() < set.members().size() || !voters.contains(host.hostId())) {
        throw PeerException.failed("this node is not in that group");
      }
      open.values().removeIf(Group::hasStopped);
      String name = nameOf(set);
      UUID id =
          UUID.nameUUIDFromBytes((topology.clusterId() + name).getBytes(StandardCharsets.UTF_8));
      group =
          new Group(
              name,
              machine -> {
                DurablePaths.createDirectories(directory.resolve(name));
                return raft.get().open(id, directory.resolve(name), voters, settings(), machine);
              },
              sequencers,
              floor);
      open.put(set, group);
    }
    group.keepOpen();
    return group;
  }

  /** Has the tenures that have already begun give only later timestamps. */
  void raiseClocks(long leastMicros) {
    open.values().forEach(group -> group.raiseClock(leastMicros));
  }

  /** A follower may take twice its timeout to notice that the leader has gone. */
  private static RaftProperties settings() {
    RaftProperties properties = RaftSettings.of(ENTRIES_PER_SNAPSHOT, Leadership.MAX_ENTRY_BYTES);
    RaftSettings.setElectionTimeout(properties, 600, 1000);
    // The last two segments stay in the heap, and a node may be in dozens of groups.
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(512 << 10));
    // No entry is ever submitted twice.
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, TimeDuration.ONE_SECOND);
    return properties;
  }

  /** The members that have not left. Those that were declared lost are among them. */
  static List<Member> present(Topology topology, ReplicaSet set) {
    return topology.members().stream()
        .filter(member -> set.members().contains(member.number()))
        .filter(member -> member.state() != Member.State.LEFT)
        .toList();
  }

  private static String nameOf(ReplicaSet set) {
    return set.members().stream().map(String::valueOf).collect(Collectors.joining("-"));
  }

  /** The groups that this node has ever opened. */
  List<ReplicaSet> stored() throws IOException {
    return !Files.exists(directory)
        ? List.of()
        : DurableFiles.list(directory, NAME).stream()
            .map(path -> Stream.of(path.getFileName().toString().split("-")).map(Integer::valueOf))
            .map(numbers -> new ReplicaSet(numbers.toList()))
            .toList();
  }

  /** Numbers are never reused, so such a group can never be needed again. */
  void deleteThoseOfLeavers(Topology topology) throws IOException, InterruptedException {
    List<ReplicaSet> dead =
        stored().stream()
            .filter(set -> present(topology, set).size() < set.members().size())
            .toList();
    stop(dead::contains);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    for (ReplicaSet set : dead) {
      FileUtils.deleteFully(directory.resolve(nameOf(set)));
    }
  }

  /** All at once, since Ratis takes up to a second to stop. */
  private void stop(Predicate<ReplicaSet> chosen) {
    List<Group> groups =
        open.entrySet().stream()
            .filter(e -> chosen.test(e.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    groups.forEach(Group::stop);
    groups.forEach(Group::awaitStop);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    stop(_ -> true);
  }
}
