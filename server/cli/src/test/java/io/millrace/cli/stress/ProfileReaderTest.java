package io.millrace.cli.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileReaderTest {
  @TempDir Path directory;

  /** Each text follows the two lines of a sound profile; a semicolon starts a line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          partition: 5                                   | :3: partition: unknown name; expected one of
          partitions: 1.000                              | :3: partitions: expected a whole number
          partitions: 0                                  | :3: partitions: expected a number from 1
          rows: bell(1..2)                               | :3: rows: expected one of uniform, gaussian
          rows: 9..2                                     | :3: rows: expected a number from 9
          rows: 1;rows: 2                                | :4: rows: is given twice
          rows:                                          | :3: rows: expected one value
          columns: {a: {size: 1B}}                       | :3: size: expected a number from 0 to 16777216
          fill: absent                                   | :3: fill: there is no operation 'absent', only a
          fill: a                                        | :3: fill: a must be a write
          schema: DROP TABLE t                           | :3: schema: expected CREATE
          `  b: TRUNCATE t`                              | :3: b: expected SELECT
          `  b: SELECT FROM`                             | :3: b: line 1:7
          `  b: {weight: 2}`                             | :3: b: there is no 'cql'
          `  b:;    cql: SELECT * FROM t;    batch: 2`   | :5: batch: goes only with one INSERT
          `  b:;    cql: SELECT * FROM t;    expect: x`  | :5: expect: neither 'all' nor 'partition'
          ` b: c`                                        | :3: not valid YAML
          """)
  void aMistakeIsExplainedWithItsLine(String text, String message) {
    assertThatThrownBy(() -> read("operations:\n  a: SELECT * FROM t\n" + text.replace(';', '\n')))
        .isInstanceOf(StressException.class)
        .hasMessageContaining("p.yaml" + message);
  }

  @Test
  void aFileFromWindowsReadsTheSame() throws IOException {
    String yaml =
"""
partitions: 10k
rows: Zipf( 1 .. 1_000 )
operations:
  a: SELECT * FROM t
""";
    Profile profile = read("\uFEFF" + yaml.replace("\n", "\r\n"));
    assertThat(profile.population())
        .isEqualTo(
            new Population(
                10_000,
                new Distribution(Distribution.Shape.ZIPF, 1, 1000),
                Population.Access.UNIFORM));
  }

  @ParameterizedTest
  @CsvSource({"uniform, 0.10", "gaussian, 0.0045", "exponential, 0.504", "zipf, 0.668"})
  void aDistributionHasItsShape(String shape, double shareOfFirstTenth) {
    Distribution distribution = Distribution.parse(shape + "(1..1000)", 1, 1000);
    long[] samples = LongStream.range(0, 100_000).map(distribution::sample).toArray();
    assertThat(LongStream.of(samples).allMatch(sample -> sample >= 1 && sample <= 1000)).isTrue();
    assertThat(
            (double) LongStream.of(samples).filter(sample -> sample <= 100).count()
                / samples.length)
        .isBetween(shareOfFirstTenth * 0.85, shareOfFirstTenth * 1.15);
  }

  private Profile read(String yaml) throws IOException {
    return ProfileReader.read(
        Files.writeString(directory.resolve("p.yaml"), yaml).toString(), new Overrides());
  }
}
