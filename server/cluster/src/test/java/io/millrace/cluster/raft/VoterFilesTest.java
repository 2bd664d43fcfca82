package io.millrace.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.cluster.journal.DurableFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.SizeInBytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A lone voter opens what a crash at each step of installing a snapshot would leave. */
@Timeout(60)
class VoterFilesTest {
  private static final UUID SELF = new UUID(1, 1);
  private static final UUID GROUP = new UUID(2, 2);

  @TempDir Path directory;
  private final FaultyPeers peers = new FaultyPeers();

  private static final class Counter extends SnapshotMachine {
    volatile long count;

    @Override
    protected boolean apply(long term, byte[] entry) {
      long before = count;
      count = before + 1;
      return true;
    }

    @Override
    protected byte[] save() {
      return ByteBuffer.allocate(Long.BYTES).putLong(count).array();
    }

    @Override
    protected void restore(byte[] snapshot) {
      count = ByteBuffer.wrap(snapshot).getLong();
    }
  }

  @AfterEach
  void close() {
    peers.close();
  }

  /** Opens the voter, logs so many entries, and returns how many it then has. */
  private long log(int entries) throws Exception {
    RaftProperties properties = RaftSettings.of(8, 1 << 16);
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(512));
    Counter counter = new Counter();
    try (Voter voter =
        new RaftGroups(SELF, peers.of(SELF))
            .open(GROUP, directory, List.of(SELF), properties, counter)) {
      while (!voter.leads()) {
        Thread.sleep(5);
      }
      for (int i = 0; i < entries; i++) {
        voter.submit(UUID.randomUUID(), new byte[50]).get(30, TimeUnit.SECONDS);
      }
      return counter.count;
    }
  }

  private Path in(String name) {
    return directory.resolve(GROUP.toString()).resolve(name);
  }

  private List<Path> segments() throws IOException {
    return DurableFiles.list(in("current"), "log_.*");
  }

  @Test
  void theOldSnapshotsWereSetAsideAndTheNewOneIsNotInPlace() throws Exception {
    log(60);
    Files.move(in("sm"), in("sm.tmp20270101_000000_000"));
    assertThat(log(1)).isEqualTo(61);
  }

  @Test
  void aSegmentFromLongAgoWasNotDeleted() throws Exception {
    log(7);
    Path first = segments().getFirst();
    byte[] bytes = Files.readAllBytes(first);
    log(60);
    assertThat(first).doesNotExist();
    Files.write(first, bytes);
    assertThat(log(1)).isEqualTo(68);
  }

  @Test
  void theLogHasAnotherTermWhereTheSnapshotEnds() throws Exception {
    log(9);
    Path snapshot = DurableFiles.list(in("sm"), "snapshot\\.\\d+_\\d+").getLast();
    long counted = ByteBuffer.wrap(Files.readAllBytes(snapshot)).getLong();
    assertThat(counted).isLessThan(9);
    // As if a later leader had sent it, who never had the entries that follow.
    Files.move(snapshot, Path.of(snapshot.toString().replace("snapshot.1_", "snapshot.2_")));
    assertThat(log(0)).isEqualTo(counted);
  }

  @Test
  void aLogWhoseSnapshotIsGoneIsRefused() throws Exception {
    log(60);
    DurableFiles.delete(in("sm"));
    assertThatThrownBy(() -> log(0)).hasStackTraceContaining("Entries are missing before");
  }

  @Test
  void theSnapshotIsInPlaceAndTheLogEndsBeforeIt() throws Exception {
    log(2);
    Path open = segments().getLast();
    byte[] bytes = Files.readAllBytes(open);
    log(60);
    for (Path segment : segments()) {
      Files.delete(segment);
    }
    Files.write(open, bytes);
    long inSnapshot = log(0);
    assertThat(inSnapshot).isBetween(48L, 62L);
    assertThat(log(1)).isEqualTo(inSnapshot + 1);
  }
}
