package io.millrace.storage.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.stages.Transport;
import org.junit.jupiter.api.Test;

class ThreadDiskTest extends SystemDiskContract {
  @Override
  TestShard newShard() {
    return new TestShard(Transport.NIO, Disks.Preference.AUTO);
  }

  @Test
  void isTheOnlyChoiceWithoutARing() {
    assertThat(disk).isInstanceOf(ThreadDisk.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TestShard(Transport.NIO, Disks.Preference.IO_URING))
        .withMessageContaining("the transport is nio");
  }
}
