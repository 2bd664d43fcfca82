package io.millrace.node.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.FieldReader;
import io.millrace.catalog.Keyspace;
import io.millrace.catalog.Member;
import io.millrace.catalog.Ring;
import io.millrace.catalog.Topology;
import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.peer.PeerException;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One backup of the whole cluster, on the node that was asked for it. */
public final class Backup {
  private static final int PROGRESS_MILLIS = 500;

  /**
   * What to back up to.
   *
   * @param full whether to copy even the files that earlier backups have
   * @param skipDown whether to go on without nodes that are down, as far as QUORUM allows
   */
  public record Request(Path directory, Tag tag, boolean full, boolean skipDown) {}

  /**
   * A finished backup.
   *
   * @param copiedBytes the part of {@code bytes} that no earlier backup or attempt had
   */
  public record Result(
      String path, int nodes, List<String> skippedNodes, long bytes, long copiedBytes) {}

  private final BackupHost node;
  private final Catalog catalog;
  private final Request request;
  private final Consumer<String> progress;
  private final Map<Member, CompletableFuture<byte[]>> saves = new LinkedHashMap<>();

  Backup(BackupHost node, Catalog catalog, Request request, Consumer<String> progress) {
    this.node = node;
    this.catalog = catalog;
    this.request = request;
    this.progress = progress;
  }

  Result run() throws IOException {
    Topology topology = catalog.topology();
    if (topology.transition() != null) {
      throw new SnapshotException(
          "Data is moving between nodes, as `millrace status` shows. Back up when that has ended.");
    }
    List<Member> owners = topology.members().stream().filter(Member::ownsTokens).toList();
    List<Member> down = owners.stream().filter(member -> !node.isUp(member)).toList();
    checkCanSkip(down);
    UUID id = UUID.randomUUID();
    Path backup = begin(id);
    for (Member member : owners) {
      if (!down.contains(member)) {
        byte[] order = Saver.request(backup, id, member.id(), topology.epoch(), request.full);
        saves.put(member, node.calls().call(member.id(), Saver.SAVE, order));
      }
    }
    awaitSaves();
    List<BackupIndex.Part> parts = new ArrayList<>();
    Saver.Tally sum = Saver.Tally.NONE;
    for (Member member : saves.keySet()) {
      FieldReader in = answerOf(member);
      sum = sum.plus(Saver.Tally.read(in));
      parts.add(new BackupIndex.Part(member.id(), in.i64()));
    }
    DurablePaths.sync(backup);
    new BackupIndex(id, topology.clusterName(), parts).write(backup);
    Files.delete(backup.resolve(Saver.UNFINISHED));
    List<String> skipped = down.stream().map(Member::toString).toList();
    return new Result("" + backup, parts.size(), skipped, sum.bytes(), sum.copiedBytes());
  }

  /** The nodes that are left out must be too few to have taken a QUORUM write by themselves. */
  private void checkCanSkip(List<Member> down) {
    if (down.isEmpty()) {
      return;
    }
    if (!request.skipDown) {
      throw new SnapshotException(
          "These nodes are down: %s. Start them, or add --skip-down.".formatted(down));
    }
    Ring ring = catalog.topology().oldRing();
    for (Keyspace keyspace : catalog.keyspaces().values()) {
      for (int range = 0; range < ring.size() && !keyspace.tables().isEmpty(); range++) {
        List<Member> replicas = ring.replicas(range, keyspace.replication());
        if (2 * replicas.stream().filter(down::contains).count() > replicas.size()) {
          throw new SnapshotException(
              "Some writes to the keyspace %s may be only on nodes that are down: %s."
                  .formatted(keyspace.name(), down));
        }
      }
    }
  }

  /** The directory above is never made, so that a file system that is not mounted is noticed. */
  private Path begin(UUID id) throws IOException {
    if (!Files.isDirectory(request.directory)) {
      throw new SnapshotException(request.directory + " is not a directory on the node's machine.");
    }
    Path backup = request.directory.resolve(request.tag.text());
    Path mark = backup.resolve(Saver.UNFINISHED);
    if (BackupIndex.isIn(backup)) {
      throw new SnapshotException("The backup " + backup + " already exists. Choose another tag.");
    }
    try (Stream<Path> present = Files.list(FileTree.createDirectories(backup))) {
      if (present.findAny().isPresent() && !Files.exists(mark)) {
        throw new SnapshotException(backup + " holds other files. Choose another tag.");
      }
    }
    FileTree.write(mark, id.toString().getBytes(UTF_8));
    DurablePaths.sync(backup);
    DurablePaths.sync(request.directory);
    return backup;
  }

  /** Waits for all, even after one has failed, so that the next attempt finds them free. */
  private void awaitSaves() {
    CompletableFuture<Boolean> all =
        CompletableFuture.allOf(saves.values().toArray(CompletableFuture<?>[]::new))
            .handle((_, _) -> true);
    while (!PeerCalls.await(
        all.copy().completeOnTimeout(false, PROGRESS_MILLIS, TimeUnit.MILLISECONDS))) {
      Saver.Tally sum =
          saves.entrySet().stream()
              .map(save -> tallyOf(save.getKey(), save.getValue()))
              .toList()
              .stream()
              .map(tally -> tally.exceptionally(_ -> Saver.Tally.NONE).join())
              .reduce(Saver.Tally.NONE, Saver.Tally::plus);
      progress.accept("Saved %d of %d MiB".formatted(sum.doneBytes() >> 20, sum.bytes() >> 20));
    }
  }

  private CompletableFuture<Saver.Tally> tallyOf(Member member, CompletableFuture<byte[]> save) {
    return (save.isDone() ? save : node.calls().call(member.id(), Saver.PROGRESS, new byte[0]))
        .thenApply(answer -> Saver.Tally.read(new FieldReader(answer)));
  }

  private FieldReader answerOf(Member member) {
    try {
      return new FieldReader(PeerCalls.await(Objects.requireNonNull(saves.get(member))));
    } catch (PeerException e) {
      throw new SnapshotException(
          "The backup is unfinished; the same tag goes on with it. Node %s: %s."
              .formatted(member, e.getMessage()));
    }
  }
}
