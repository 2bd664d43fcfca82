package io.millrace.cluster.raft;

import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** How Ratis is set up for a group. Its defaults suit a process that does nothing else. */
public final class RaftSettings {
  /** The most that one entry of the catalog may hold. */
  public static final int MAX_ENTRY_BYTES = 4 << 20;

  private RaftSettings() {}

  /** The log is cut at a snapshot after this many entries. */
  public static RaftProperties of(int entriesPerSnapshot, int maxEntryBytes) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new PeerRpcType());

    setElectionTimeout(properties, 800, 1400);
    // A vote is preceded by a poll that disturbs no leader, so the first may come early.
    Rpc.setFirstElectionTimeoutMin(properties, millis(20));
    Rpc.setFirstElectionTimeoutMax(properties, millis(200));
    Rpc.setSleepTime(properties, millis(100));
    RaftServerConfigKeys.setStagingTimeout(properties, millis(5000));
    // Ratis would shut itself down after a process was suspended for a minute.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(3650, TimeUnit.DAYS));

    Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(maxEntryBytes));
    Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.ONE_MB);
    Log.setWriteBufferSize(properties, SizeInBytes.valueOf(maxEntryBytes + Long.BYTES));
    Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(maxEntryBytes));
    Log.setSegmentCacheNumMax(properties, 1);
    Log.setPreallocatedSize(properties, SizeInBytes.valueOf(256 << 10));
    // An entry that records the commit index would double the syncs.
    Log.setLogMetadataEnabled(properties, false);
    Log.setPurgeUptoSnapshotIndex(properties, true);
    Log.setPurgeGap(properties, entriesPerSnapshot);
    // So a follower that is only a little behind needs no snapshot.
    Log.setPurgePreservationLogNum(properties, entriesPerSnapshot);
    // VoterInbox has put appends in order. Ratis's own way takes a longer retry for a mere repeat.
    Log.setAppendEntriesComposeEnabled(properties, false);

    Snapshot.setAutoTriggerEnabled(properties, true);
    Snapshot.setAutoTriggerThreshold(properties, entriesPerSnapshot);
    Snapshot.setTriggerWhenStopEnabled(properties, false);
    Snapshot.setRetentionFileNum(properties, 2);
    return properties;
  }

  public static void setElectionTimeout(
      RaftProperties properties, int leastMillis, int mostMillis) {
    Rpc.setTimeoutMin(properties, millis(leastMillis));
    Rpc.setTimeoutMax(properties, millis(mostMillis));
    LeaderElection.setLeaderStepDownWaitTime(properties, millis(mostMillis));
  }

  private static TimeDuration millis(long count) {
    return TimeDuration.valueOf(count, TimeUnit.MILLISECONDS);
  }
}
