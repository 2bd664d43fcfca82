package io.millrace.cli.stress;

import io.millrace.protocol.CqlException;
import java.util.function.Supplier;
import picocli.CommandLine.TypeConversionException;

/** Stops the run with a message for the user. */
final class StressException extends RuntimeException {
  StressException(String message) {
    super(message);
  }

  /** Reads an option's value, and fails in the way that picocli reports as a mistake in it. */
  static <T> T converting(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (StressException e) {
      throw new TypeConversionException(e.getMessage());
    }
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
