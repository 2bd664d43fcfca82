package io.millrace.storage.file;

import io.millrace.storage.TableSettings;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes all that a cursor gives as one run of files, a step at a time. Partitions that hold
 * nothing are left out. The owner calls {@link #step} whenever the job {@linkplain #isRunnable is
 * runnable}.
 */
public final class WriteJob {
  /** Takes each file but the last as soon as it is durable, instead of the result. */
  public interface Handover {
    /** The job waits for the future. All tokens below {@code nextToken} have been written. */
    CompletableFuture<Void> accept(SortedFile file, long nextToken);
  }

  /** The clock is read after this many steps of the cursor, or this many bytes. */
  private static final int BATCH_STEPS = 256;

  private static final int BATCH_BYTES = 32 << 10;

  private final FileContext context;
  private final Cursor source;
  private final FileNames names;
  private final TableSettings settings;
  private final List<SortedFile> files = new ArrayList<>();
  private final CompletableFuture<List<SortedFile>> result = new CompletableFuture<>();
  private Handover handover = (file, _) -> keep(file);
  private Runnable onProgress = () -> {};

  private @Nullable FileWriter writer;
  private long run;
  private int filesStarted;
  private long finishedBytes;
  private long consumedBytes;

  private boolean inPartition;
  private boolean partitionStarted;

  /** A head or sole row that was found but is not written yet, or 0. */
  private long first;

  private boolean blocked;
  private boolean finishingFile;
  private boolean ending;
  private @Nullable Throwable failure;

  public WriteJob(FileContext context, Cursor source, FileNames names, TableSettings settings) {
    this.context = context;
    this.source = source;
    this.names = names;
    this.settings = settings;
  }

  public void handOverTo(Handover taker) {
    handover = taker;
  }

  /**
   * The files, open and durable. If the job fails, those that it still owns are removed before this
   * future fails.
   */
  public CompletableFuture<List<SortedFile>> result() {
    return result;
  }

  public long bytesWritten() {
    return finishedBytes + (writer == null || finishingFile ? 0 : writer.bytes());
  }

  /** The size of the entries taken from the source so far, before compression. */
  public long consumedBytes() {
    return consumedBytes;
  }

  public boolean isRunnable() {
    return !ending && !blocked && !finishingFile && (writer == null || !writer.out.isBackedUp());
  }

  /** Says that a source which was BLOCKED can go on. */
  public void wake() {
    blocked = false;
    onProgress.run();
  }

  public void step(long deadlineNs) {
    try {
      while (isRunnable()) {
        if (writer != null && writer.out.failure() != null) {
          fail(writer.out.failure());
        } else if (!copyBatch() || context.scheduler.tick() >= deadlineNs) {
          return;
        }
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** Stops for good, and touches the source no more. */
  public void cancel() {
    fail(new CancellationException("the write was cancelled"));
  }

  /** Sets what runs when the job may have become runnable. */
  void onProgress(Runnable action) {
    onProgress = action;
  }

  /** Returns false if the job must wait, or has ended. */
  private boolean copyBatch() {
    long limit = consumedBytes + BATCH_BYTES;
    for (int i = 0; i < BATCH_STEPS && consumedBytes < limit; i++) {
      if (!inPartition && !nextPartition()) {
        return false;
      }
      if (first != 0) {
        add(first);
        first = 0;
        if (source.soleRow() != 0) {
          inPartition = false;
          continue;
        }
      }
      Step step = source.nextEntry();
      if (step == Step.FOUND) {
        add(source.entry());
      } else if (step == Step.END) {
        inPartition = false;
      } else if (step == Step.BLOCKED) {
        blocked = true;
        return false;
      } else {
        return true;
      }
    }
    return true;
  }

  private boolean nextPartition() {
    Step step = source.nextPartition();
    if (step != Step.FOUND) {
      blocked = step == Step.BLOCKED;
      if (step == Step.END) {
        finishLastFile();
      }
      return false;
    }
    inPartition = true;
    partitionStarted = false;
    first = source.head() != 0 ? source.head() : source.soleRow();
    long token = source.token();
    // Files of a run never share a token, so that a token alone says which one to read.
    if (writer != null
        && writer.bytes() >= settings.compaction().fileBytes()
        && !writer.endsWith(token)) {
      finishFile(writer, file -> handover.accept(file, token));
      return false;
    }
    return true;
  }

  private void add(long entry) {
    int length = Entry.length(entry);
    consumedBytes += length;
    FileWriter current = writer == null ? startFile() : writer;
    if (partitionStarted) {
      current.add(source, entry, length);
    } else {
      current.addFirst(source, entry, length);
      partitionStarted = true;
    }
  }

  private FileWriter startFile() {
    long id = names.nextId();
    run = filesStarted++ == 0 ? id : run;
    writer = new FileWriter(context, names.path(id), id, run, settings, () -> onProgress.run());
    return writer;
  }

  private void finishLastFile() {
    ending = true;
    if (writer == null) {
      end();
    } else {
      finishFile(writer, this::keep);
    }
  }

  private void finishFile(FileWriter full, Function<SortedFile, CompletableFuture<Void>> taker) {
    CompletableFuture<SortedFile> durable = full.finish();
    finishingFile = true;
    var _ =
        durable
            .thenCompose(
                file -> {
                  writer = null;
                  finishedBytes += file.bytes();
                  return failure == null ? taker.apply(file) : keep(file);
                })
            .whenComplete((_, error) -> fileFinished(error));
  }

  private void fileFinished(@Nullable Throwable error) {
    finishingFile = false;
    if (error != null && failure == null) {
      failure = DiskException.unwrap(error);
      ending = true;
    }
    if (ending) {
      end();
    } else {
      onProgress.run();
    }
  }

  private CompletableFuture<Void> keep(SortedFile file) {
    files.add(file);
    return CompletableFuture.completedFuture(null);
  }

  private void fail(Throwable cause) {
    if (failure == null && !result.isDone()) {
      failure = cause;
      ending = true;
      if (!finishingFile) {
        end();
      }
    }
  }

  private void end() {
    Throwable cause = failure;
    if (cause == null) {
      result.complete(List.copyOf(files));
      return;
    }
    files.forEach(SortedFile::delete);
    FileWriter partial = writer;
    writer = null;
    CompletableFuture<Void> removed =
        partial == null ? CompletableFuture.completedFuture(null) : partial.discard();
    var _ = removed.whenComplete((_, _) -> result.completeExceptionally(cause));
  }
}
