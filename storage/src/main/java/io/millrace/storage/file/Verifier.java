package io.millrace.storage.file;

import io.millrace.storage.disk.DiskException;
import io.millrace.storage.merge.Step;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Checks every checksum of a file against the disk. It runs from the disk's completions, a window
 * at a time, so it never holds the shard for long.
 */
public final class Verifier {
  private final CompletableFuture<List<String>> walked = new CompletableFuture<>();
  private final BlockWalk walk;

  private Verifier(SortedFile file) {
    walk = new BlockWalk(file, this::run);
  }

  /** Gives the faults, each with the file and an offset. */
  public static CompletableFuture<List<String>> verify(FileContext context, SortedFile file) {
    file.retain();
    Verifier verifier = new Verifier(file);
    verifier.run();
    return verifier
        .walked
        .thenCompose(
            faults ->
                Trailer.read(context.allocator, file.data)
                    .handle(
                        (_, failure) -> {
                          if (failure != null) {
                            faults.add(String.valueOf(DiskException.unwrap(failure).getMessage()));
                          }
                          return faults;
                        }))
        .whenComplete((_, _) -> file.release());
  }

  private void run() {
    walk.trim();
    Step step = walk.next();
    while (step == Step.FOUND) {
      step = walk.next();
    }
    if (step == Step.END) {
      walk.close();
      walked.complete(walk.faults());
    }
  }
}
