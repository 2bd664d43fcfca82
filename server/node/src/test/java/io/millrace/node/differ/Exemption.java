package io.millrace.node.differ;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Where Cassandra is plainly wrong. docs/compatibility.md explains each. */
enum Exemption {
  /** Cassandra fails inside, and so gives no answer to compare with. */
  INTERNAL_ERROR {
    @Override
    boolean coversRefusal(Step.Cql step, String error) {
      return error.startsWith("error ServerError") || error.startsWith("error ReadFailure");
    }
  };

  /** Whether Cassandra should not have given this error, which is its kind and its message. */
  boolean coversRefusal(Step.Cql step, String error) {
    return false;
  }

  /** Whether this explains two answers that differ. */
  boolean covers(Difference difference) {
    return false;
  }

  static Optional<Exemption> ofRefusal(Step.Cql step, List<String> result) {
    return Arrays.stream(values())
        .filter(e -> Difference.isError(result) && e.coversRefusal(step, String.join(" ", result)))
        .findFirst();
  }

  static Optional<Exemption> of(Difference difference) {
    return ofRefusal(difference.step(), difference.expected())
        .or(() -> Arrays.stream(values()).filter(each -> each.covers(difference)).findFirst());
  }
}
