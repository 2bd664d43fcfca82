package io.millrace.storage.disk;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** An open file of a {@link UringDisk}. */
final class UringFile extends OpenFile {
  final int descriptor;
  private final UringDisk disk;

  /** The last call on the descriptor. Closing waits for it, since the number will be reused. */
  private CompletableFuture<?> lastCall = CompletableFuture.completedFuture(true);

  private boolean released;

  UringFile(Path path, int descriptor, UringDisk disk) {
    super(path, disk.admission);
    this.descriptor = descriptor;
    this.disk = disk;
  }

  @Override
  void start(DiskRequest request) {
    disk.submit(request);
  }

  @Override
  public CompletableFuture<Long> size() {
    return inTurn(() -> disk.helpers.call("measure", path(), () -> Syscalls.size(descriptor)));
  }

  @Override
  CompletableFuture<Void> release() {
    CompletableFuture<Void> closed =
        inTurn(() -> disk.helpers.run("close", path(), () -> Syscalls.close(descriptor)));
    released = true;
    return closed;
  }

  private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> call) {
    if (released) {
      throw new IllegalStateException(path() + " is closed");
    }
    CompletableFuture<T> result = Futures.ended(lastCall).thenCompose(_ -> call.get());
    lastCall = result;
    return result;
  }
}
