package io.millrace.node.client;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.Stock;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledUnsafeDirectByteBuf;

/**
 * A large part of some replies, in the shard's native memory until Netty releases it. Netty's own
 * allocator would map and fault in new pages for many of them.
 */
final class Piece extends UnpooledUnsafeDirectByteBuf {
  private final Allocator allocator;
  private final long address;

  private Piece(ByteBufAllocator netty, Allocator allocator, long address, int length) {
    super(netty, Memory.view(address, length), length);
    this.allocator = allocator;
    this.address = address;
  }

  static Piece of(
      ByteBufAllocator netty, Allocator allocator, byte[] bytes, int offset, int length) {
    long address = allocator.allocate(Stock.roundUp(length));
    Memory.copy(bytes, offset, address, length);
    return new Piece(netty, allocator, address, length);
  }

  @Override
  protected void deallocate() {
    super.deallocate();
    allocator.free(address, Stock.roundUp(maxCapacity()));
  }
}
