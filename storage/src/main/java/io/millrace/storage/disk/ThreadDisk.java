package io.millrace.storage.disk;

import io.millrace.stages.Scheduler;
import java.io.IOException;
import java.nio.file.Path;

/** The disk for systems without io_uring: helper threads make each call, and block in it. */
final class ThreadDisk extends SystemDisk {
  final Scheduler scheduler;
  final Helpers readers;

  /** Apart from the readers, so that the log never queues behind a burst of reads. */
  final Helpers writers;

  ThreadDisk(Scheduler scheduler) {
    super(scheduler);
    this.scheduler = scheduler;
    this.readers = new Helpers(scheduler, "disk-read", 8);
    this.writers = new Helpers(scheduler, "disk-write", 4);
  }

  @Override
  DiskFile openFile(Path file, Mode mode) throws IOException {
    return new ThreadFile(file, mode, this);
  }

  @Override
  public void close() {
    readers.close();
    writers.close();
    super.close();
  }
}
