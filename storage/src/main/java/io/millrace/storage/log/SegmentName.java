package io.millrace.storage.log;

import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one use of a segment file. A position in the log is a sequence number in its upper half,
 * and an offset in that segment in its lower half.
 *
 * @param salt random, and repeated in each batch. A recycled file still holds old values, and a
 *     client that could predict a header could plant a batch in one.
 */
record SegmentName(long sequence, long salt) {
  private static final Pattern FORM = Pattern.compile("([0-9a-f]{8})-([0-9a-f]{16})\\.log");

  /** The segments in a directory, oldest first. A missing directory has none. */
  static CompletableFuture<List<SegmentName>> list(Disk disk, Path directory) {
    return disk.list(directory)
        .exceptionallyCompose(
            failure ->
                DiskException.is(failure, DiskException.Kind.NOT_FOUND)
                    ? CompletableFuture.completedFuture(List.of())
                    : CompletableFuture.failedFuture(failure))
        .thenApply(
            names ->
                names.stream()
                    .map(FORM::matcher)
                    .filter(Matcher::matches)
                    .map(name -> new SegmentName(hex(name.group(1)), hex(name.group(2))))
                    .toList());
  }

  private static long hex(String digits) {
    return HexFormat.fromHexDigitsToLong(digits);
  }

  static long sequenceOf(long position) {
    return position >>> Integer.SIZE;
  }

  static int offsetOf(long position) {
    return (int) position;
  }

  static long startOf(long sequence) {
    return sequence << Integer.SIZE;
  }

  long position(long offset) {
    return startOf(sequence) + offset;
  }

  Path in(Path directory) {
    HexFormat hex = HexFormat.of();
    return directory.resolve(
        hex.toHexDigits((int) sequence) + "-" + hex.toHexDigits(salt) + ".log");
  }
}
