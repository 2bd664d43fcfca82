package io.millrace.query.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.catalog.FileCatalogLog;
import io.millrace.catalog.Table;
import io.millrace.catalog.TableOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas come back whole from DESCRIBE and from the catalog file. */
class RoundTripTest {
  private static final int STATEMENTS = 200;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("millrace.schema.seeds", 40));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void describeRecreatesTheSchema(long seed) {
    Schema original = new Schema();
    new RandomSchema(seed).fill(original, STATEMENTS);
    for (String describe : List.of("DESCRIBE SCHEMA", "DESCRIBE SCHEMA WITH INTERNALS")) {
      Schema copy = new Schema();
      for (List<Object> row : original.run(describe)) {
        Arrays.stream(row.get(3).toString().split("(?<=;)\n")).forEach(copy::run);
      }
      assertThat(copy.run(describe)).isEqualTo(original.run(describe));
      for (String table : List.of("keyspaces", "columns", "types")) {
        assertThat(copy.select("system_schema", table))
            .isEqualTo(original.select("system_schema", table));
      }
      assertThat(options(copy)).isEqualTo(options(original));
      assertThat(StorageSettings.of(copy.catalog())).hasSameSizeAs(original.catalog().tables());
    }
  }

  @Test
  void theFileKeepsEverything(@TempDir Path root) throws IOException {
    for (int seed = 0; seed < 5; seed++) {
      Path directory = Files.createDirectory(root.resolve("seed" + seed));
      Schema schema = new Schema(FileCatalogLog.open(directory, "test"));
      new RandomSchema(seed).fill(schema, STATEMENTS);
      assertThat(schema.catalog().tables()).isNotEmpty();
      assertThat(FileCatalogLog.open(directory, "test").catalog())
          .usingRecursiveComparison()
          .withEqualsForType(TableOptions::equals, TableOptions.class)
          .isEqualTo(schema.catalog());
    }
  }

  private static List<TableOptions> options(Schema schema) {
    return schema.catalog().tables().stream().map(Table::options).toList();
  }
}
