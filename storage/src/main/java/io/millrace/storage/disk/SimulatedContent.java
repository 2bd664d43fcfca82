package io.millrace.storage.disk;

import static io.millrace.storage.disk.Disk.BLOCK;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** A simulated file's bytes: what reads see, what a crash keeps, and the changes in between. */
final class SimulatedContent implements SimulatedDirectory.Node {
  private static final int SECTOR = 512;
  private static final byte[] ZEROS = new byte[BLOCK];

  /** Blocks by index. A block never changes, so images share them. */
  private static final class Image {
    final Map<Long, byte[]> blocks = new HashMap<>();
    long size;

    byte[] block(long index) {
      return blocks.getOrDefault(index, ZEROS);
    }

    void apply(Change change) {
      switch (change) {
        case Put(long index, byte[] block) -> {
          blocks.put(index, block);
          size = Math.max(size, (index + 1) * BLOCK);
        }
        case Resize(long newSize) -> {
          if (newSize < size) {
            blocks.keySet().removeIf(index -> index * BLOCK >= newSize);
          }
          size = newSize;
        }
      }
    }
  }

  private sealed interface Change {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Put(long index, byte[] block) implements Change {}

  private record Resize(long size) implements Change {}

  private record Unsynced(long order, Change change) {}

  private final Image live = new Image();
  private final Image durable = new Image();
  private final ArrayDeque<Unsynced> unsynced = new ArrayDeque<>();
  private long changeCount;

  long size() {
    return live.size;
  }

  byte[] block(long index) {
    return live.block(index);
  }

  /** Names the present moment, for {@link #sync}. */
  long changeCount() {
    return changeCount;
  }

  void put(long index, byte[] block) {
    change(new Put(index, block));
  }

  /** Writes a block through to the medium, with the size that is needed to find it. */
  void putDurably(long index, byte[] block) {
    while (unsynced.stream().anyMatch(earlier -> earlier.change instanceof Resize)) {
      durable.apply(unsynced.remove().change);
    }
    unsynced.removeIf(earlier -> earlier.change instanceof Put put && put.index == index);
    live.apply(new Put(index, block));
    durable.apply(new Put(index, block));
  }

  void resize(long size) {
    change(new Resize(size));
  }

  private void change(Change change) {
    live.apply(change);
    unsynced.add(new Unsynced(changeCount++, change));
  }

  void sync(long upToChange) {
    while (!unsynced.isEmpty() && unsynced.element().order < upToChange) {
      durable.apply(unsynced.remove().change);
    }
  }

  /**
   * Lets a random part of the unsynced changes reach the medium and forgets the others, as both a
   * crash and a failed sync do.
   */
  void abandonUnsynced(RandomGenerator random) {
    double keptShare = SimulatedDirectory.keptShare(random);
    boolean tears = random.nextBoolean();
    while (!unsynced.isEmpty()) {
      Change change = unsynced.remove().change;
      if (tears && change instanceof Put(long index, byte[] block)) {
        byte[] torn = durable.block(index).clone();
        for (int at = 0; at < BLOCK; at += SECTOR) {
          if (random.nextDouble() < keptShare) {
            System.arraycopy(block, at, torn, at, SECTOR);
          }
        }
        durable.apply(new Put(index, torn));
      } else if (random.nextDouble() < keptShare) {
        durable.apply(change);
      }
    }
  }

  @Override
  public void crash(RandomGenerator random) {
    abandonUnsynced(random);
    live.blocks.clear();
    live.blocks.putAll(durable.blocks);
    live.size = durable.size;
  }
}
