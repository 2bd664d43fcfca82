package io.millrace.node.differ;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Cuts a script down to the few steps that a difference needs. */
final class Shrinker {
  private final Server reference;
  private final Server tested;
  private List<Step> steps;
  private Difference difference;

  private Shrinker(Server reference, Server tested, List<Step> steps, Difference difference) {
    this.reference = reference;
    this.tested = tested;
    this.steps = steps.subList(0, difference.index());
    this.difference = difference;
  }

  /** Returns the text of a CQL file. Each of the attempts plays a script on both servers. */
  static String shrink(
      Server reference, Server tested, List<Step> script, Difference found, int attempts) {
    Shrinker shrinker = new Shrinker(reference, tested, script, found);
    shrinker.cut(attempts);
    return shrinker.steps.stream()
            .map(step -> (step instanceof Step.Upkeep ? "-- " : "") + step + "\n")
            .collect(joining())
        + shrinker.difference;
  }

  /** Tries without the queries, then without ever shorter stretches of the rest. */
  private void cut(int attempts) {
    if (attempts > 0) {
      attempt(steps.stream().filter(s -> !(s instanceof Step.Cql cql && cql.isQuery())).toList());
    }
    int left = attempts - 1;
    for (int size = steps.size(); size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
      for (int end = steps.size(); end > 0 && left > 0; end -= size) {
        List<Step> fewer = new ArrayList<>(steps);
        fewer
            .subList(Math.max(0, end - size), end)
            .removeIf(step -> !(step instanceof Step.Cql cql && cql.isSchema()));
        if (fewer.size() < steps.size()) {
          attempt(fewer);
          left--;
        }
      }
    }
  }

  private void attempt(List<Step> fewer) {
    List<Step> script = new ArrayList<>(fewer);
    script.add(difference.step());
    Optional<Difference> still =
        Comparison.of(script, reference, tested).differences().stream()
            .filter(each -> each.index() == fewer.size())
            .findFirst();
    if (still.isPresent()) {
      steps = fewer;
      difference = still.get();
    }
  }
}
