package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.protocol.CqlException;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

class ParserFuzzTest {
  private static final long SEED = 1;
  private static final int ROUNDS = 40_000;

  private final Parser kept = new Parser();

  /** A parser that has read other statements answers as a new one does. */
  @MethodSource("examples")
  @FuzzTest(maxDuration = "1m")
  void statements(byte[] text) {
    assertThat(outcome(kept, text)).isEqualTo(outcome(new Parser(), text));
  }

  static Stream<byte[]> examples() throws IOException {
    return Example.all().stream().map(example -> example.statement().getBytes(UTF_8));
  }

  private static Object outcome(Parser parser, byte[] text) {
    try {
      return parser.parse(text, 0, text.length);
    } catch (CqlException e) {
      return e.getMessage();
    }
  }

  /**
   * Any bytes give a tree or a CqlException, and the outcome depends neither on the bytes around
   * them nor on what the parser read before.
   */
  @Test
  void mutatedStatementsGiveATreeOrARefusal() throws IOException {
    // One character for each byte, so that edits can also break the UTF-8.
    List<String> seeds =
        Example.all().stream()
            .map(example -> new String(example.statement().getBytes(UTF_8), ISO_8859_1))
            .toList();
    SplittableRandom random = new SplittableRandom(SEED);
    Parser first = new Parser();
    Parser second = new Parser();
    int trees = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = pick(seeds, random);
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        text = mutate(text, pick(seeds, random), random);
      }
      byte[] alone = text.getBytes(ISO_8859_1);
      String around = piece(pick(seeds, random), random);
      byte[] embedded = (around + text + around).getBytes(ISO_8859_1);

      String outcome = Trees.outcome(() -> first.parse(alone, 0, alone.length));
      Trees.outcome(() -> second.parse(embedded, 0, embedded.length));
      assertThat(Trees.outcome(() -> second.parse(embedded, around.length(), alone.length)))
          .as(text)
          .isEqualTo(outcome);
      if (!outcome.startsWith("SYNTAX_ERROR") && !outcome.startsWith("INVALID")) {
        trees++;
        assertThat(UTF_8.encode(new String(alone, UTF_8)).remaining()).isEqualTo(alone.length);
      }
    }
    assertThat(trees).isGreaterThan(ROUNDS / 100);
  }

  private static String mutate(String text, String other, SplittableRandom random) {
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + random.nextInt(4));
    return switch (random.nextInt(4)) {
      case 0 -> text.substring(0, from);
      case 1 -> text.substring(0, from) + text.substring(to);
      case 2 -> text.substring(0, from) + (char) random.nextInt(256) + text.substring(to);
      default -> text.substring(0, from) + piece(other, random) + text.substring(to);
    };
  }

  private static String piece(String text, SplittableRandom random) {
    int from = random.nextInt(text.length());
    return text.substring(from, Math.min(text.length(), from + random.nextInt(1, 12)));
  }

  private static String pick(List<String> seeds, SplittableRandom random) {
    return seeds.get(random.nextInt(seeds.size()));
  }
}
