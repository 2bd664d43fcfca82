package io.millrace.storage.simulation;

import io.millrace.stages.Allocator;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.StorageException;
import io.millrace.storage.Write;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A write that owns its bytes until it is answered. */
final class BufferedWrite implements Write {
  private final NativeBuffer bytes;
  final CompletableFuture<Void> done = new CompletableFuture<>();

  BufferedWrite(Allocator allocator, Consumer<NativeBuffer> encode) {
    bytes = new NativeBuffer(allocator, 64);
    encode.accept(bytes);
  }

  @Override
  public long address() {
    return bytes.address();
  }

  @Override
  public int length() {
    return bytes.length();
  }

  @Override
  public void written(StorageException failure) {
    bytes.close();
    if (failure == null) {
      done.complete(null);
    } else {
      done.completeExceptionally(failure);
    }
  }
}
