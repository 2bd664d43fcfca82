package io.millrace.node.differ;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every choice that a script makes, from one seed. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = Random.from(new SplittableRandom(seed));
  }

  boolean chance(double percent) {
    return random.nextDouble(100) < percent;
  }

  /** From the least to the most, both included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  /** Some of the choices, none twice, in any order. */
  <T> List<T> some(List<T> choices, int least, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(shuffled.size(), between(least, most)));
  }

  <T> List<T> repeat(int least, int most, Supplier<T> maker) {
    return Stream.generate(maker).limit(between(least, most)).toList();
  }
}
