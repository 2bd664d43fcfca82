package io.millrace.cluster.raft;

import io.millrace.cluster.journal.DurableFiles;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.FileUtils;
import org.apache.ratis.util.SizeInBytes;

/**
 * Makes the installation of a snapshot safe against a crash. Ratis 3.3 writes the snapshot without
 * a sync, swaps directories with two renames, and then deletes the log it covers.
 */
record VoterFiles(RaftStorage storage) {
  /** Call it before a snapshot that has been received takes the place of the log. */
  void syncReceived() throws IOException {
    try (Stream<Path> received = Files.walk(storage.getStorageDir().getTmpDir().toPath())) {
      for (Path path : received.toList()) {
        try (FileChannel file = FileChannel.open(path)) {
          file.force(true);
        }
      }
    }
  }

  /** Undoes an installation that ended before its second rename, and tidies up after any other. */
  void restoreSnapshots() throws IOException {
    Path snapshots = Files.createDirectories(storage.getStorageDir().getStateMachineDir().toPath());
    Path root = storage.getStorageDir().getRoot().toPath();
    for (Path setAside : DurableFiles.list(root, snapshots.getFileName() + "\\.tmp.*")) {
      if (DurableFiles.list(snapshots, ".*").isEmpty()) {
        Files.delete(snapshots);
        Files.move(setAside, snapshots);
      } else {
        FileUtils.deleteFully(setAside);
      }
    }
    FileUtils.deleteFully(storage.getStorageDir().getTmpDir());
  }

  /**
   * Deletes the segments that the snapshot covers, since one that is left behind makes a gap which
   * Ratis refuses to open or to extend; and all of them, if they contradict the snapshot.
   */
  void fitLogTo(TermIndex snapshot, SizeInBytes maxEntry) throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (LogSegmentPath path : LogSegmentPath.getLogSegmentPaths(storage)) {
      segments.add(Segment.read(path, maxEntry));
    }
    boolean contradicts =
        segments.stream()
            .flatMap(segment -> segment.entries().stream())
            .anyMatch(entry -> entry.getIndex() == snapshot.getIndex() && !entry.equals(snapshot));
    List<Segment> useless =
        contradicts
            ? segments.reversed()
            : segments.stream().takeWhile(each -> each.endsBy(snapshot.getIndex())).toList();
    if (useless.size() < segments.size()
        && segments.get(useless.size()).startsAfter(snapshot.getIndex() + 1)) {
      throw new IOException("Entries are missing before " + segments.get(useless.size()).file());
    }
    DurablePaths.sync(storage.getStorageDir().getRoot().toPath());
    for (Segment segment : useless) {
      Files.delete(segment.file());
    }
  }

  private record Segment(Path file, List<TermIndex> entries) {
    static Segment read(LogSegmentPath path, SizeInBytes maxEntry) throws IOException {
      List<TermIndex> entries = new ArrayList<>();
      LogSegment.readSegmentFile(
          path.getPath().toFile(),
          path.getStartEnd(),
          maxEntry,
          CorruptionPolicy.EXCEPTION,
          null,
          entry -> entries.add(TermIndex.valueOf(entry)));
      return new Segment(path.getPath(), entries);
    }

    /** A closed segment is named by its last entry, which holds even if the file was cut short. */
    boolean endsBy(long index) {
      String name = String.valueOf(file.getFileName());
      return name.contains("-")
          ? Long.parseLong(name.substring(name.indexOf('-') + 1)) <= index
          : entries.isEmpty() || entries.getLast().getIndex() <= index;
    }

    boolean startsAfter(long index) {
      return !entries.isEmpty() && entries.getFirst().getIndex() > index;
    }
  }
}
