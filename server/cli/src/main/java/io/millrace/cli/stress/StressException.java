package io.millrace.cli.stress;

import io.millrace.protocol.CqlException;
import java.util.function.Supplier;

/** Stops the run with a message for the user. */
final class StressException extends RuntimeException {
  StressException(String message) {
    super(message);
  }

  /** Runs a step, and puts {@code origin} before the message of any failure. */
  static <T> T at(String origin, Supplier<T> step) {
    try {
      return step.get();
    } catch (StressException | CqlException e) {
      throw new StressException(origin + ": " + e.getMessage());
    }
  }
}
