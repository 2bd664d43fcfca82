package io.millrace.cluster.raft;

import io.millrace.catalog.FieldWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.AtomicFileOutputStream;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * A state machine whose state fits in one file, and whose answer to an entry is a flag. Its three
 * methods are called under its lock.
 */
public abstract class SnapshotMachine extends BaseStateMachine {
  private final SimpleStateMachineStorage snapshots = new SimpleStateMachineStorage();
  private volatile @Nullable VoterFiles files;
  private volatile boolean loading;

  /** The thread that has read the new snapshot, until Ratis too has done with it. */
  private volatile @Nullable Thread loader;

  /** Returns whether the entry was accepted. If this throws, Ratis stops. */
  protected abstract boolean apply(long term, byte[] entry);

  protected abstract byte[] save();

  protected abstract void restore(byte[] snapshot);

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    files = new VoterFiles(storage);
    files.restoreSnapshots();
    snapshots.init(storage);
    start();
    SingleFileSnapshotInfo latest = snapshots.getLatestSnapshot();
    files.fitLogTo(
        latest == null ? TermIndex.INITIAL_VALUE : latest.getTermIndex(),
        RaftServerConfigKeys.Log.Appender.bufferByteLimit(server.getProperties()));
  }

  /** Ratis calls this when it has received a whole snapshot, and is about to install it. */
  @Override
  public synchronized void pause() {
    try {
      Objects.requireNonNull(files).syncReceived();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    loading = true;
    if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
      getLifeCycle().transition(LifeCycle.State.PAUSED);
    }
  }

  @Override
  public synchronized void reinitialize() throws IOException {
    start();
    loader = Thread.currentThread();
  }

  /** Ratis does not say when it has finished a load, but this is the next thing that it asks. */
  @Override
  public TermIndex getLastAppliedTermIndex() {
    if (Thread.currentThread().equals(loader)) {
      loader = null;
      loading = false;
    }
    return super.getLastAppliedTermIndex();
  }

  /** Whether a snapshot that was installed now would go unnoticed. */
  boolean isLoading() {
    return loading;
  }

  private synchronized void start() throws IOException {
    getLifeCycle().startAndTransition(this::load, IOException.class);
  }

  private void load() throws IOException {
    SingleFileSnapshotInfo snapshot = snapshots.loadLatestSnapshot();
    if (snapshot != null) {
      File file = snapshot.getFile().getPath().toFile();
      if (snapshot.hasMd5()) {
        MD5FileUtil.verifySavedMD5(file, MD5FileUtil.computeMd5ForFile(file));
      }
      restore(Files.readAllBytes(file.toPath()));
      setLastAppliedTermIndex(snapshot.getTermIndex());
    }
  }

  @Override
  public synchronized long takeSnapshot() throws IOException {
    TermIndex last = getLastAppliedTermIndex();
    File file = snapshots.getSnapshotFile(last.getTerm(), last.getIndex());
    try (OutputStream out = new AtomicFileOutputStream(file)) {
      out.write(save());
    }
    MD5Hash digest = MD5FileUtil.computeAndSaveMd5ForFile(file);
    snapshots.updateLatestSnapshot(
        new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
    return last.getIndex();
  }

  @Override
  public synchronized CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    boolean accepted =
        apply(entry.getTerm(), entry.getStateMachineLogEntry().getLogData().toByteArray());
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    byte[] answer = new FieldWriter().flag(accepted).toBytes();
    return CompletableFuture.completedFuture(Message.valueOf(ByteString.copyFrom(answer)));
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return snapshots;
  }
}
