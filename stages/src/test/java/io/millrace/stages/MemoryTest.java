package io.millrace.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static final int SIZE = 64;

  private final Allocator allocator = new Allocator();
  private final long address = allocator.allocate(2 * SIZE);
  private final Random random = new Random(1);

  @AfterEach
  void nothingLeaks() {
    allocator.free(address, 2 * SIZE);
    assertThat(allocator.usedBytes()).isZero();
  }

  @Test
  void numbersAreLittleEndianAndNeedNoAlignment() {
    Memory.putLong(address + 1, 0x8877665544332211L);
    assertThat(Memory.toArray(address + 1, 8)).asHexString().isEqualTo("1122334455667788");
    assertThat(Memory.getInt(address + 2)).isEqualTo(0x55443322);
    assertThat(Memory.getUnsignedShort(address + 7)).isEqualTo(0x8877);
    assertThat(Memory.getUnsignedByte(address + 8)).isEqualTo(0x88);
    assertThat(Memory.getByte(address + 8)).isEqualTo((byte) 0x88);
    assertThat(Memory.view(address + 1, 8).getLong()).isEqualTo(0x1122334455667788L);
  }

  @Test
  void copiesOfEveryLengthAndOverlapMatchArraycopy() {
    byte[] expected = new byte[SIZE];
    for (int length = 0; length <= 24; length++) {
      for (int to = 0; to <= 40; to++) {
        random.nextBytes(expected);
        Memory.copy(expected, 0, address, SIZE);
        Memory.copy(address + 20, address + to, length);
        System.arraycopy(expected, 20, expected, to, length);
        assertThat(Memory.toArray(address, SIZE)).isEqualTo(expected);
      }
    }
  }

  @Test
  void aCopyNeverLeavesItsArray() {
    byte[] array = new byte[8];
    assertThatThrownBy(() -> Memory.copy(array, 1, address, 8))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Memory.copy(address, array, -1, 8))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void comparisonIsThatOfUnsignedBytes() {
    for (int round = 0; round < 5_000; round++) {
      byte[] left = new byte[random.nextInt(30)];
      random.nextBytes(left);
      byte[] right = Arrays.copyOf(left, random.nextBoolean() ? left.length : random.nextInt(30));
      for (int edits = random.nextInt(3); edits > 0 && right.length > 0; edits--) {
        right[random.nextInt(right.length)] = (byte) random.nextInt();
      }
      Memory.copy(left, 0, address, left.length);
      Memory.copy(right, 0, address + SIZE, right.length);
      assertThat(Integer.signum(Memory.compare(address, left.length, address + SIZE, right.length)))
          .isEqualTo(Integer.signum(Arrays.compareUnsigned(left, right)));
      assertThat(Memory.equal(address, left.length, address + SIZE, right.length))
          .isEqualTo(Arrays.equals(left, right));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, Allocator.PAGE, Allocator.HUGE_PAGE + 1})
  void pagesAreAlignedZeroedAndCountedWhole(int bytes) {
    long before = allocator.usedBytes();
    long pages = allocator.allocatePages(bytes);
    assertThat(pages % Allocator.PAGE).isZero();
    assertThat(allocator.usedBytes() - before)
        .isEqualTo((long) Math.ceilDiv(bytes, Allocator.PAGE) * Allocator.PAGE);
    assertThat(Memory.toArray(pages, bytes)).isEqualTo(new byte[bytes]);
    Memory.fill(pages, bytes, 7);
    assertThat(Memory.getByte(pages + bytes - 1)).isEqualTo((byte) 7);
    allocator.freePages(pages, bytes);
  }
}
