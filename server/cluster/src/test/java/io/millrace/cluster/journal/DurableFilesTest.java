package io.millrace.cluster.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableFilesTest {
  @Test
  void aCheckedFileReadsBackUnlessItIsCutOrChanged(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("state");
    byte[] content = "123456789".getBytes(StandardCharsets.US_ASCII);
    DurableFiles.replaceChecked(file, content);
    assertThat(DurableFiles.readChecked(file)).isEqualTo(content);
    byte[] whole = Files.readAllBytes(file);
    assertThat(whole).startsWith(0xe3, 0x06, 0x92, 0x83).endsWith(content);
    for (int at = 0; at < whole.length; at++) {
      Files.write(file, Arrays.copyOf(whole, at));
      assertThatIOException().isThrownBy(() -> DurableFiles.readChecked(file));
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      Files.write(file, changed);
      assertThatIOException().isThrownBy(() -> DurableFiles.readChecked(file));
    }
  }
}
