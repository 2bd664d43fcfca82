package io.millrace.storage.log;

import io.millrace.storage.disk.DiskFile;

/** A segment that is open for appending. */
final class Segment {
  final SegmentName name;
  final DiskFile file;

  /** The bytes that have been written before. Writing past them works, but is slower. */
  final long size;

  /** The end of the last durable batch. */
  int offset;

  Segment(SegmentName name, DiskFile file, long size) {
    this.name = name;
    this.file = file;
    this.size = size;
  }

  long position() {
    return name.position(offset);
  }
}
