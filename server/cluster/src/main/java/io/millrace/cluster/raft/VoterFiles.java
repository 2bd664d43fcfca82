package io.millrace.cluster.raft;

import io.millrace.cluster.journal.DurableFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.FileUtils;
import org.apache.ratis.util.SizeInBytes;

/**
 * Makes the installation of a snapshot safe against a crash at any point. Ratis 3.3 writes the
 * snapshot without a sync, swaps directories with two renames, and then deletes the log it covers.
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

  /** One that is left behind makes a gap in the log, which Ratis refuses to open or to extend. */
  void deleteSegmentsCoveredBy(long snapshotIndex, SizeInBytes maxEntry) throws IOException {
    for (LogSegmentPath segment : LogSegmentPath.getLogSegmentPaths(storage)) {
      AtomicLong last = new AtomicLong(RaftLog.INVALID_LOG_INDEX);
      LogSegment.readSegmentFile(
          segment.getPath().toFile(),
          segment.getStartEnd(),
          maxEntry,
          CorruptionPolicy.EXCEPTION,
          null,
          entry -> last.set(entry.getIndex()));
      if (last.get() > snapshotIndex) {
        return;
      }
      Files.delete(segment.getPath());
    }
  }
}
