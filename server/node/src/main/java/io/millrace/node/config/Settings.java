package io.millrace.node.config;

import io.millrace.catalog.Member;
import io.millrace.cluster.repair.RepairSettings;
import io.millrace.stages.Limits;
import io.millrace.stages.Transport;
import io.millrace.storage.disk.Disks;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a node starts with, checked and with every {@code auto} that depends on cores and memory
 * worked out. {@link Setting} says what each one means.
 *
 * @param pinnedCores the core of each shard, or empty if shards are not pinned
 * @param storageBytesPerShard the native memory for one shard's store
 * @param shown each setting by its key, as it was written, but for secrets
 * @param transport empty for the best that is available
 */
public record Settings(
    Path dataDir,
    InetAddress address,
    InetAddress advertisedAddress,
    int port,
    int adminPort,
    PortSettings ports,
    PeerSettings peers,
    Credentials credentials,
    int shards,
    List<Integer> pinnedCores,
    long memoryBytes,
    long heapBytesPerShard,
    long storageBytesPerShard,
    boolean cache,
    String clusterName,
    String datacenter,
    String rack,
    int maxFrameBytes,
    Duration requestTimeout,
    HintSettings hints,
    RepairSettings repair,
    Monitoring monitoring,
    StreamSettings streams,
    Map<String, String> shown,
    Limits limits,
    Optional<Transport> transport,
    Disks.Preference disk,
    Duration autoSnapshotTtl,
    boolean salvage,
    String logLevel) {

  /**
   * Settings from {@code key=value} strings alone, of which the last for a key counts. Without the
   * launcher, {@code memory} is 1g unless it is given.
   */
  public static Settings of(String... assignments) {
    SettingsBuilder builder = new SettingsBuilder();
    for (String assignment : assignments) {
      builder.assign(assignment, "settings");
    }
    return builder.build(Machine.current());
  }

  /** Where the node tells the others that it is, given the ports that it has bound. */
  public Member.Location location(int peerPort, int cqlPort) {
    return new Member.Location(
        datacenter,
        rack,
        new InetSocketAddress(advertisedAddress, peerPort),
        new InetSocketAddress(advertisedAddress, cqlPort));
  }

  /**
   * Off loopback, or where clients need a certificate, only TLS can tell a peer from a stranger.
   */
  public boolean allowsPeers() {
    return peers.tls().isPresent()
        || (address.isLoopbackAddress() && !ports.requireClientCertificate());
  }

  /** The core that the shard owns, if shards are pinned. */
  public OptionalInt coreOf(int shard) {
    return pinnedCores.isEmpty() ? OptionalInt.empty() : OptionalInt.of(pinnedCores.get(shard));
  }

  /** The native memory that one shard may keep for reuse after it is freed. */
  public long spareBytesPerShard() {
    return MemoryBudget.spareBytesPerShard(memoryBytes, shards);
  }
}
