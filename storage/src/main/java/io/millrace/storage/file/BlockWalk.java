package io.millrace.storage.file;

import io.millrace.storage.StorageException;
import io.millrace.storage.merge.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads every block of a file from the disk, in order. It stops at the sound data blocks, and steps
 * over the others, noting a fault for each.
 */
final class BlockWalk implements AutoCloseable {
  private static final int WINDOW_BYTES = 256 << 10;
  private static final int MAX_LISTED_FAULTS = 100;

  final BlockReader blocks;
  private final SortedFile file;
  private final Loader loader;
  private final List<String> faults = new ArrayList<>();
  private long unlistedFaults;
  private int section;
  private long offset;

  /** Whether the block at the offset is damaged, so that only the index can find the next. */
  private boolean stuck;

  private boolean gap;

  BlockWalk(SortedFile file, Runnable wake) {
    this.file = file;
    loader = Loader.streaming(wake, WINDOW_BYTES);
    blocks = new BlockReader(file.context);
    blocks.open(file, loader, false);
  }

  /** Moves {@link #blocks} to the next sound data block. */
  Step next() {
    while (section < file.sections.length) {
      Section current = file.sections[section];
      if (!stuck && offset < current.offset) {
        Step step = readData();
        if (step != Step.SKIPPED) {
          return step;
        }
      } else if (!readSection(current)) {
        return Step.BLOCKED;
      }
    }
    return Step.END;
  }

  /** Whether data has been passed over since this was last asked. */
  boolean takeGap() {
    boolean passed = gap;
    gap = false;
    return passed;
  }

  /** Drops the bytes that have been passed. Call it after each wake. */
  void trim() {
    loader.trim();
  }

  List<String> faults() {
    List<String> all = new ArrayList<>(faults);
    if (unlistedFaults > 0) {
      all.add(file.path() + " has " + unlistedFaults + " more faults");
    }
    return all;
  }

  @Override
  public void close() {
    blocks.close();
    loader.release();
  }

  private Step readData() {
    try {
      if (!blocks.moveForwardTo(offset)) {
        return Step.BLOCKED;
      }
      offset = blocks.storedEnd();
      return Step.FOUND;
    } catch (StorageException e) {
      note(e);
      stuck = true;
      gap = true;
      return Step.SKIPPED;
    }
  }

  private boolean readSection(Section current) {
    try {
      long stored = blocks.readSection(current);
      if (stored == 0) {
        return false;
      }
      if (stuck) {
        offset = blockAfter(current, Filter.end(stored + Block.HEADER));
        stuck = false;
        return true;
      }
    } catch (StorageException e) {
      note(e);
    }
    stuck = false;
    offset = current.nextOffset();
    section++;
    return true;
  }

  private long blockAfter(Section current, long index) {
    for (int slot = 0; slot < IndexNode.count(index); slot++) {
      long candidate = current.dataOffset + IndexNode.value(index, slot);
      if (candidate > offset) {
        return candidate;
      }
    }
    return current.offset;
  }

  private void note(StorageException fault) {
    if (faults.size() < MAX_LISTED_FAULTS) {
      faults.add(String.valueOf(fault.getMessage()));
    } else {
      unlistedFaults++;
    }
  }
}
