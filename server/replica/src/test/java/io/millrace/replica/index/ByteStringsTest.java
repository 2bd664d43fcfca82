package io.millrace.replica.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ByteStringsTest {
  private static final byte[] LETTERS = {0, 1, 127, -128, -1};

  @Test
  void aRepeatTakesNoRoomButCountsInTheTotal() {
    ByteStrings strings = new ByteStrings();
    byte[] key = new byte[60_000];
    for (int i = 0; i < 50_000; i++) {
      key[0] = (byte) (i / 10_000);
      strings.add(key);
    }
    assertThat(strings.array().length).isLessThan(10 * key.length);
    assertThat(strings.totalBytes()).isEqualTo(3_000_000_000L);
    assertThat(strings.copy(29_999)).hasSize(key.length).startsWith(2);
    assertThat(strings.copy(30_000)).hasSize(key.length).startsWith(3);
  }

  @Test
  void theOrderIsThatOfAStableSort() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int shared = random.nextInt(12);
      int letters = 1 + random.nextInt(LETTERS.length);
      List<byte[]> all = new ArrayList<>();
      ByteStrings strings = new ByteStrings();
      for (int left = random.nextInt(1 << random.nextInt(9)); left > 0; left--) {
        byte[] string = new byte[shared + random.nextInt(14)];
        for (int i = shared; i < string.length; i++) {
          string[i] = LETTERS[random.nextInt(letters)];
        }
        all.add(string);
        strings.add(string);
      }
      int[] expected =
          IntStream.range(0, all.size())
              .boxed()
              .sorted((left, right) -> Arrays.compareUnsigned(all.get(left), all.get(right)))
              .mapToInt(Integer::intValue)
              .toArray();
      assertThat(strings.order()).as("seed %s", seed).isEqualTo(expected);
      ByteStrings sorted = strings.inOrder(expected);
      assertThat(IntStream.range(0, sorted.size()).mapToObj(sorted::copy))
          .as("seed %s", seed)
          .containsExactlyElementsOf(IntStream.of(expected).mapToObj(all::get).toList());
    }
  }
}
