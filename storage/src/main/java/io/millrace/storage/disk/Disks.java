package io.millrace.storage.disk;

import io.millrace.stages.Loop;
import io.millrace.stages.Transport;
import java.util.Locale;

/** Chooses how a shard reaches the file system. */
public final class Disks {
  /** The kinds of disk that can be asked for. */
  public enum Preference {
    /** The loop's ring if it has one, else threads. */
    AUTO,
    IO_URING,
    THREADS
  }

  private Disks() {}

  /**
   * Opens the disk of a loop, which need not run yet. Call from a thread that is not pinned: the
   * disk's helper threads start here, and inherit its cores.
   */
  public static SystemDisk open(Loop loop, Preference preference) {
    boolean hasRing = loop.transport() == Transport.IO_URING;
    if (preference == Preference.IO_URING && !hasRing) {
      throw new IllegalArgumentException(
          "The io_uring disk needs the io_uring transport, but the transport is "
              + loop.transport().name().toLowerCase(Locale.ROOT));
    }
    return hasRing && preference != Preference.THREADS
        ? new UringDisk(loop)
        : new ThreadDisk(loop.scheduler());
  }
}
