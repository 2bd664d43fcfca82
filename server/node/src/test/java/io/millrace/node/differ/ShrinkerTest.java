package io.millrace.node.differ;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  /** Answers a query with whether it has met all of these steps. */
  private record Remembering(List<Step> wanted) implements Server {
    @Override
    public List<List<String>> play(List<Step> steps) {
      return IntStream.range(0, steps.size())
          .mapToObj(
              i ->
                  steps.get(i) instanceof Step.Cql cql && cql.isQuery()
                      ? List.of(String.valueOf(steps.subList(0, i).containsAll(wanted)))
                      : List.<String>of())
          .toList();
    }

    @Override
    public void close() {}
  }

  @Test
  void keepsTheSchemaAndTheStepsThatADifferenceNeeds() {
    List<Step> script = new ArrayList<>(List.of(Step.Cql.plain("CREATE TABLE t")));
    for (int i = 0; i < 500; i++) {
      script.add(i == 200 ? Step.Upkeep.FLUSH : Step.Cql.plain("INSERT " + i));
      script.add(Step.Cql.plain("SELECT " + i));
    }
    Server sound = new Remembering(List.of(Step.Upkeep.RESTART));
    Server faulty =
        new Remembering(
            List.of(Step.Cql.plain("INSERT 17"), Step.Upkeep.FLUSH, Step.Cql.plain("INSERT 431")));

    List<Difference> found = Comparison.of(script, sound, faulty).differences();
    String file = Shrinker.shrink(sound, faulty, script, found.getFirst(), 100);

    assertThat(found).hasSize(500 - 431);
    assertThat(file.lines().filter(line -> !line.startsWith("-- second")))
        .containsExactly(
            "CREATE TABLE t;",
            "INSERT 17;",
            "-- FLUSH",
            "INSERT 431;",
            "SELECT 431;",
            "> false",
            "-- but got: true");
  }
}
