package io.millrace.storage.file;

import io.millrace.storage.TableSettings;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Copies all that is sound in a damaged file to new files. It runs from the disk's completions. */
public final class Salvage {
  /**
   * What was saved, and what was not.
   *
   * @param files one run, open and durable, to take the damaged file's place
   * @param losses what could not be read, each with the file and an offset
   */
  public record Result(List<SortedFile> files, List<String> losses) {}

  private final BlockWalk walk;
  private final SalvageCursor cursor;
  private final WriteJob job;

  private Salvage(FileContext context, LiveFile live, FileNames names, TableSettings settings) {
    walk = new BlockWalk(live.file(), this::wake);
    cursor = new SalvageCursor(live, walk, context.allocator);
    job = new WriteJob(context, cursor, names, settings);
    job.onProgress(this::run);
  }

  /** Leaves the damaged file as it is. */
  public static CompletableFuture<Result> rewrite(
      FileContext context, LiveFile damaged, FileNames names, TableSettings settings) {
    Salvage salvage = new Salvage(context, damaged, names, settings);
    salvage.run();
    return salvage
        .job
        .result()
        .whenComplete((_, _) -> salvage.close())
        .thenApply(files -> new Result(files, salvage.walk.faults()));
  }

  private void wake() {
    walk.trim();
    job.wake();
  }

  private void run() {
    job.step(Long.MAX_VALUE);
  }

  private void close() {
    cursor.close();
    walk.close();
  }
}
