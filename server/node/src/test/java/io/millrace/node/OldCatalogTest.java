package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OldCatalogTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stopsTheStartAndDeletesNothing(boolean flushed) throws IOException {
    Path catalog = directory.resolve("catalog");
    byte[] old;
    try (TestNode node = new TestNode(directory)) {
      TestNode.useNewKeyspace(node.session(), "k");
      old = Files.readAllBytes(catalog);
      node.session().execute("CREATE TABLE t (k int PRIMARY KEY)");
      node.session().execute("INSERT INTO t (k) VALUES (1)");
      if (flushed) {
        node.node().maintenance().flush(node.node().catalog().tables());
      }
    }
    byte[] newest = Files.readAllBytes(catalog);

    Files.write(catalog, old);
    assertThatThrownBy(() -> new TestNode(directory))
        .hasMessageContaining("The catalog is older than the data");

    Files.write(catalog, newest);
    try (TestNode node = new TestNode(directory)) {
      assertThat(node.session().execute("SELECT * FROM k.t").all()).hasSize(1);
    }
  }
}
