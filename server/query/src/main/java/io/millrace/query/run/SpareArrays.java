package io.millrace.query.run;

import io.millrace.protocol.wire.ArraySource;
import io.millrace.stages.Stock;

/** The large arrays that one shard's requests and replies take in turn. Any thread may call. */
public final class SpareArrays implements ArraySource {
  private final Stock<byte[]> stock;

  public SpareArrays(long limitBytes) {
    stock = new Stock<>(limitBytes, (_, _) -> {});
  }

  @Override
  public byte[] take(int length) {
    long size = Stock.roundUp(length);
    byte[] spare = stock.take(size);
    return spare != null ? spare : new byte[stock.keeps(size) ? (int) size : length];
  }

  @Override
  public void give(byte[] array) {
    if (stock.keeps(array.length)) {
      stock.give(array, array.length);
    }
  }
}
