package io.millrace.storage.disk;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.stages.Transport;

class UringDiskTest extends SystemDiskContract {
  @Override
  TestShard newShard() {
    assumeTrue(Transport.IO_URING.isAvailable(), "the kernel allows io_uring");
    return new TestShard(Transport.IO_URING, Disks.Preference.IO_URING);
  }
}
