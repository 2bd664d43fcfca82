package io.millrace.cli.stress;

import io.millrace.protocol.Consistency;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that shape each request, and the check of its reply. */
final class RequestOptions {
  @Option(
      names = "--unprepared",
      description = "Sends statements as text, with their values in it.")
  boolean unprepared;

  @Option(
      names = "--consistency",
      converter = Level.class,
      paramLabel = "LEVEL",
      description = "Default: LOCAL_ONE.")
  Consistency consistency = Consistency.LOCAL_ONE;

  @Option(
      names = "--serial-consistency",
      converter = Level.class,
      paramLabel = "LEVEL",
      description = "For conditional writes (default: SERIAL).")
  Consistency serialConsistency = Consistency.SERIAL;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Chooses the values; keys stay the same (default: 0).")
  long seed;

  @Option(
      names = "--no-verify",
      description = "Checks neither the values nor the number of rows that reads return.")
  boolean noVerify;

  /** Takes a level in either case. */
  static final class Level implements ITypeConverter<Consistency> {
    @Override
    public Consistency convert(String text) {
      return StressException.converting(() -> Quantity.choice(Consistency.class, text));
    }
  }
}
