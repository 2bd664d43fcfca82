package io.millrace.cli.stress;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that replace parts of a profile. */
final class Overrides {
  @Option(
      names = "--keyspace",
      paramLabel = "NAME",
      description = "Replaces the profile's keyspace.")
  @Nullable String keyspace;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "How many partitions, such as 10M.")
  @Nullable String partitions;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows in each partition: a number or a distribution.")
  @Nullable String rows;

  @Option(
      names = "--access",
      paramLabel = "SHAPE",
      description =
          "How partitions are chosen: uniform, gaussian, exponential, zipf or sequential.")
  @Nullable String access;

  @Option(
      names = "--mix",
      split = ",",
      paramLabel = "OPERATION=WEIGHT",
      description = "Runs only these operations, such as read=9,write=1.")
  Map<String, String> mix = new LinkedHashMap<>();

  @Option(
      names = "--size",
      split = ",",
      paramLabel = "COLUMN=BYTES",
      description = "Bytes of a text or blob column: a number or a distribution.")
  Map<String, String> sizes = new LinkedHashMap<>();
}
