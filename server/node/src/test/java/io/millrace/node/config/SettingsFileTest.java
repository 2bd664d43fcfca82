package io.millrace.node.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @TempDir Path directory;

  @Test
  void theShippedFileShowsTheDefaults() throws IOException {
    String shipped = Files.readString(Path.of("../../conf/millrace.yaml"));
    String uncommented = shipped.replaceAll("(?m)^# ([a-z_.]+: \\S+)$", "$1");
    assertThat(uncommented).contains("\nport: ");
    assertThat(read(uncommented, UTF_8)).isEqualTo(read(shipped, UTF_8)).isEqualTo(read("", UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "admin.port: 7",
        "admin:\n  port: 7\n",
        "\uFEFFadmin.port: 7\r\n",
        "---\n\"admin.port\" : '7'  # seven\n...\n",
        "{\"admin\": {\"port\": 7}}"
      })
  void oneSettingHasManySpellings(String text) throws IOException {
    assertThat(read(text, UTF_8).adminPort()).isEqualTo(7);
  }

  @Test
  void valuesStayAsTyped() throws IOException {
    Settings settings = read("rack: 010\ndatacenter: no\ncluster_name: Mühle", UTF_16);
    assertThat(settings.rack()).isEqualTo("010");
    assertThat(settings.datacenter()).isEqualTo("no");
    assertThat(settings.clusterName()).isEqualTo("Mühle");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rack: a;prot: 1              | millrace.yaml:2: there is no setting 'prot'
          port: 1;port: 2              | millrace.yaml:2: port is already set at
          admin.port: 1;admin:;  port: 2 | millrace.yaml:3: admin.port is already set at
          port:9042                    | millrace.yaml:1: expected 'name: value'
          port: [1, 2]                 | millrace.yaml:1: expected 'name: value'
          a: &a {b: *a}                | millrace.yaml:1: expected 'name: value'
          rack:                        | millrace.yaml:1: rack cannot be ''
          rack: a;  port: 1            | millrace.yaml:2: not valid YAML: mapping values are not allowed
          rack: Mühle                  | is not in UTF-8
          """)
  void aMistakeGetsOneLineThatSaysWhere(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n'), ISO_8859_1))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }

  private Settings read(String text, Charset charset) throws IOException {
    Path file = Files.writeString(directory.resolve("millrace.yaml"), text, charset);
    return new SettingsBuilder().file(file).build(SettingsTest.MACHINE);
  }
}
