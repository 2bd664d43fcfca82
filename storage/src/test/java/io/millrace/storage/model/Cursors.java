package io.millrace.storage.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Reads cursors into the model's values. A blocked step is retried after a given action. */
public final class Cursors {
  private final Cursor cursor;
  private final Runnable unblock;

  public Cursors(Cursor cursor, Runnable unblock) {
    this.cursor = cursor;
    this.unblock = unblock;
  }

  /** For a cursor that needs no help to go on. */
  public Cursors(Cursor cursor) {
    this(cursor, () -> {});
  }

  /** Every partition that is left, empty ones too. */
  public List<Partition> drain() {
    List<Partition> partitions = new ArrayList<>();
    while (finish(cursor::nextPartition) == Step.FOUND) {
      partitions.add(restOfPartition());
    }
    return partitions;
  }

  /**
   * Checks that the cursor gives these partitions: some whole, some in part, and each after seeks
   * to the generator's keys in both directions.
   */
  public void verify(List<Partition> expected, MutationGenerator keys, SplittableRandom random) {
    try (NativeBuffer target = new NativeBuffer(new Allocator(), 64)) {
      for (Partition partition : expected) {
        assertThat(finish(cursor::nextPartition)).isEqualTo(Step.FOUND);
        assertThat(key()).isEqualTo(partition.key());
        if (cursor.soleRow() != 0) {
          assertThat(List.of(Codec.read(cursor.soleRow()))).isEqualTo(partition.items());
        }
        if (random.nextInt(4) > 0) {
          assertThat(restOfPartition().items()).isEqualTo(partition.items());
        }
        for (int seeks = random.nextInt(4); seeks > 0; seeks--) {
          String key = random.nextBoolean() ? keys.rowKey() : keys.boundKey();
          boolean reversed = random.nextBoolean();
          Codec.load(target, key);
          finish(() -> cursor.seek(target.address(), target.length(), reversed));
          Memory.fill(target.address(), target.length(), 0x55);
          assertThat(Deletion.of(cursor.openTimestamp(), cursor.openDeletedAtSeconds()))
              .as("open beyond %s, reversed %s", key, reversed)
              .isEqualTo(partition.openBeyond(key, reversed));
          int limit = random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(5);
          assertThat(entries(limit))
              .as("beyond %s, reversed %s", key, reversed)
              .isEqualTo(partition.beyond(key, reversed).stream().limit(limit).toList());
        }
      }
    }
    assertThat(finish(cursor::nextPartition)).isEqualTo(Step.END);
  }

  /** The next rows and bounds, up to a limit. */
  public List<Item> entries(int limit) {
    List<Item> items = new ArrayList<>();
    while (items.size() < limit && finish(cursor::nextEntry) == Step.FOUND) {
      items.add(Codec.read(cursor.entry()));
    }
    return items;
  }

  private Key key() {
    return Key.read(cursor.token(), cursor.key(), cursor.keyLength());
  }

  private Partition restOfPartition() {
    List<Item> items = new ArrayList<>();
    if (cursor.head() != 0) {
      items.add(Codec.read(cursor.head()));
    }
    items.addAll(entries(Integer.MAX_VALUE));
    return new Partition(key(), items);
  }

  private Step finish(Supplier<Step> call) {
    while (true) {
      Step step = call.get();
      if (step == Step.BLOCKED) {
        unblock.run();
      } else if (step != Step.SKIPPED) {
        return step;
      }
    }
  }
}
