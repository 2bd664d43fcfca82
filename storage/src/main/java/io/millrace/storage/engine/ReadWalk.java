package io.millrace.storage.engine;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Read;
import io.millrace.storage.Slices;
import io.millrace.storage.Visitor.Next;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Entry;

/**
 * Hands what a cursor finds to a read's visitor, and keeps the read's position exact, so that it
 * can stop at any step and go on with another cursor over other sources.
 */
final class ReadWalk {
  /** Why a walk stopped. */
  enum Outcome {
    /** The cursor has no more partitions. */
    EXHAUSTED,
    /** The visitor wants no more. */
    STOPPED,
    BLOCKED,
    OUT_OF_TIME
  }

  private static final int STEPS_BETWEEN_CLOCKS = 256;

  private final Scheduler scheduler;

  /** The visitor has heard of the partition at the read's position, and not yet of its end. */
  private boolean inPartition;

  private boolean skipping;
  private int slicesDone;
  private int steps;
  private long deadlineNs;

  ReadWalk(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Gets ready for a new read. */
  void reset() {
    inPartition = false;
  }

  /** Ends a read of a partition that no source holds, though one may have before it waited. */
  Outcome nothing(Read read) {
    if (inPartition) {
      endPartition(read);
    }
    return Outcome.EXHAUSTED;
  }

  /** Walks a cursor that was opened at the read's position, for at most a part of the quota. */
  Outcome walk(Read read, Cursor cursor) {
    steps = 0;
    deadlineNs = scheduler.nowNs() + scheduler.limits().quotaNs() / 4;
    while (true) {
      Step step = cursor.nextPartition();
      if (step == Step.BLOCKED) {
        return Outcome.BLOCKED;
      }
      boolean atPosition = step == Step.FOUND && (!read.isScan() || isAtPosition(read, cursor));
      // A truncation or a purge can take a partition away while a read waits in it.
      if (inPartition && !atPosition && endPartition(read) == Next.STOP) {
        return Outcome.STOPPED;
      }
      if (step == Step.END) {
        return Outcome.EXHAUSTED;
      }
      if (!atPosition) {
        read.moveTo(cursor.token());
        read.key().put(cursor.key(), cursor.keyLength());
      }
      Outcome outcome = partition(read, cursor);
      if (outcome != Outcome.EXHAUSTED) {
        return outcome;
      }
      if (endPartition(read) == Next.STOP || !read.isScan()) {
        return Outcome.STOPPED;
      }
      if (isOutOfTime()) {
        return Outcome.OUT_OF_TIME;
      }
    }
  }

  private static boolean isAtPosition(Read read, Cursor cursor) {
    return cursor.comparePartition(read.token(), read.key().address(), read.key().length()) == 0;
  }

  private Next endPartition(Read read) {
    inPartition = false;
    Next next = read.visitor().endPartition();
    if (read.isScan()) {
      // The least key that sorts after this one.
      read.key().putByte(0);
      read.afterEntry().clear();
    }
    return next;
  }

  private Outcome partition(Read read, Cursor cursor) {
    if (!inPartition) {
      inPartition = true;
      skipping = false;
      slicesDone = 0;
      read.visitor().startPartition(cursor.token(), cursor.key(), cursor.keyLength());
      Next next = cursor.head() == 0 ? Next.CONTINUE : read.visitor().entry(cursor.head());
      if (next != Next.CONTINUE) {
        return after(next);
      }
    }
    Slices slices = read.slices();
    if (slices.isAll() && !read.isReversed() && read.afterEntry().length() == 0) {
      return entries(read, cursor, 0, 0);
    }
    while (slicesDone < slices.count()) {
      Outcome outcome = slice(read, cursor);
      if (outcome != Outcome.EXHAUSTED || skipping) {
        return outcome;
      }
      slicesDone++;
      if (slicesDone < slices.count() && isOutOfTime()) {
        return Outcome.OUT_OF_TIME;
      }
    }
    return Outcome.EXHAUSTED;
  }

  private Outcome slice(Read read, Cursor cursor) {
    Slices slices = read.slices();
    boolean reversed = read.isReversed();
    int slice = reversed ? slices.count() - 1 - slicesDone : slicesDone;
    long from = reversed ? slices.end(slice) : slices.start(slice);
    int fromLength = reversed ? slices.endLength(slice) : slices.startLength(slice);
    long to = reversed ? slices.start(slice) : slices.end(slice);
    int toLength = reversed ? slices.startLength(slice) : slices.endLength(slice);
    NativeBuffer after = read.afterEntry();
    if (after.length() > 0) {
      if (!precedes(Memory.compare(after.address(), after.length(), to, toLength), reversed)) {
        return Outcome.EXHAUSTED;
      }
      if (precedes(Memory.compare(from, fromLength, after.address(), after.length()), reversed)) {
        from = after.address();
        fromLength = after.length();
      }
    }
    return cursor.seek(from, fromLength, reversed) == Step.BLOCKED
        ? Outcome.BLOCKED
        : entries(read, cursor, to, toLength);
  }

  /** Gives the entries that come before a limit, or all of them if its length is 0. */
  private Outcome entries(Read read, Cursor cursor, long limit, int limitLength) {
    NativeBuffer after = read.afterEntry();
    while (true) {
      Step step = cursor.nextEntry();
      if (step == Step.END) {
        return Outcome.EXHAUSTED;
      }
      if (step == Step.BLOCKED) {
        return Outcome.BLOCKED;
      }
      long entry = cursor.entry();
      long key = Entry.key(entry);
      int keyLength = Entry.keyLength(entry);
      if (limitLength > 0
          && !precedes(Memory.compare(key, keyLength, limit, limitLength), read.isReversed())) {
        return Outcome.EXHAUSTED;
      }
      if (step == Step.SKIPPED) {
        steps = STEPS_BETWEEN_CLOCKS;
      } else {
        Next next = read.visitor().entry(entry);
        if (next != Next.CONTINUE) {
          return after(next);
        }
      }
      // Now, because a step that blocks takes the entry away.
      after.clear();
      after.put(key, keyLength);
      if (isOutOfTime()) {
        return Outcome.OUT_OF_TIME;
      }
    }
  }

  private Outcome after(Next next) {
    skipping = true;
    return next == Next.STOP ? Outcome.STOPPED : Outcome.EXHAUSTED;
  }

  private static boolean precedes(int comparison, boolean reversed) {
    return reversed ? comparison > 0 : comparison < 0;
  }

  private boolean isOutOfTime() {
    if (++steps < STEPS_BETWEEN_CLOCKS) {
      return false;
    }
    steps = 0;
    return scheduler.tick() - deadlineNs >= 0;
  }
}
