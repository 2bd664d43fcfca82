package io.millrace.storage.disk;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads, writes and syncs as futures, for slow paths. The futures give the bytes moved. */
public final class FutureRequest extends DiskRequest {
  private final CompletableFuture<Integer> future = new CompletableFuture<>();

  private FutureRequest() {
    super(Priority.FOREGROUND);
  }

  public static CompletableFuture<Integer> read(
      DiskFile file, long offset, long address, int length) {
    FutureRequest request = new FutureRequest();
    file.read(offset, address, length, request);
    return request.future;
  }

  public static CompletableFuture<Integer> write(
      DiskFile file, long offset, long address, int length) {
    FutureRequest request = new FutureRequest();
    file.write(offset, address, length, request);
    return request.future;
  }

  public static CompletableFuture<Integer> sync(DiskFile file) {
    FutureRequest request = new FutureRequest();
    file.sync(request);
    return request.future;
  }

  @Override
  protected void onComplete(int bytes, @Nullable DiskException error) {
    if (error == null) {
      future.complete(bytes);
    } else {
      future.completeExceptionally(error);
    }
  }
}
