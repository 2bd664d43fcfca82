package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NativeBufferTest {
  private final Allocator allocator = new Allocator();
  private final NativeBuffer buffer = new NativeBuffer(allocator, 4);

  @AfterEach
  void nothingLeaks() {
    buffer.close();
    assertThat(allocator.usedBytes()).isZero();
  }

  @Test
  void contentSurvivesGrowthAndTruncation() {
    Random random = new Random(1);
    ByteBuffer expected = ByteBuffer.allocate(1 << 20).order(ByteOrder.LITTLE_ENDIAN);
    for (int round = 0; round < 2_000; round++) {
      int value = random.nextInt();
      byte[] bytes = new byte[random.nextInt(1, 100)];
      random.nextBytes(bytes);
      buffer.putByte(value);
      buffer.putShort(value);
      buffer.putInt(value);
      buffer.putLong(value);
      buffer.put(bytes, 1, bytes.length - 1);
      expected.put((byte) value).putShort((short) value).putInt(value).putLong(value);
      expected.put(bytes, 1, bytes.length - 1);
      expected.position(expected.position() - random.nextInt(10));
      buffer.truncate(expected.position());
    }
    assertThat(Memory.toArray(buffer.address(), buffer.length()))
        .isEqualTo(Arrays.copyOf(expected.array(), expected.position()));
    assertThat(allocator.usedBytes()).isBetween((long) buffer.length(), 3L * buffer.length());
  }

  @Test
  void resetGivesBackOnlyWhatIsBeyondTheKeptCapacity() {
    buffer.extend(1_000);
    buffer.reset(1_000);
    assertThat(buffer.length()).isZero();
    assertThat(allocator.usedBytes()).isEqualTo(1_000);
    buffer.reset(999);
    assertThat(allocator.usedBytes()).isEqualTo(4);
  }

  @Test
  void aLengthThatOverflowsIsRefusedAndChangesNothing() {
    buffer.putInt(42);
    assertThatThrownBy(() -> buffer.extend(Integer.MAX_VALUE))
        .isInstanceOf(ArithmeticException.class);
    assertThat(buffer.length()).isEqualTo(4);
    assertThat(Memory.getInt(buffer.address())).isEqualTo(42);
  }
}
