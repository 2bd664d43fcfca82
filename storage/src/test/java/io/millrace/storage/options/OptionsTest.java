package io.millrace.storage.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.storage.options.Strategy.ByLevel;
import io.millrace.storage.options.Strategy.BySize;
import io.millrace.storage.options.Strategy.ByWindow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class=LZ4Compressor | LZ4 | 0
          class=org.apache.cassandra.io.compress.LZ4Compressor lz4_compressor_type=high | LZ4 | 9
          class=ZstdCompressor compression_level=7 chunk_length_in_kb=64 | ZSTD | 7
          sstable_compression=DeflateCompressor chunk_length_kb=64 | ZSTD | 0
          class=SnappyCompressor enabled=true | LZ4 | 0
          sstable_compression= | NONE | 0
          enabled=false | NONE | 0
          """)
  void readsCompressionAndItsNormalForm(String options, Compression.Codec codec, int level) {
    CompressionOptions read = new CompressionOptions(map(options));
    assertThat(read.compression()).isEqualTo(new Compression(codec, level, 0));
    CompressionOptions again = new CompressionOptions(read.normalized());
    assertThat(again.compression()).isEqualTo(read.compression());
    assertThat(again.normalized()).isEqualTo(read.normalized());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chunk_length_in_kb=4 | Missing sub-option
          class= | must not be empty
          class=Gzip | Gzip
          class=LZ4Compressor chunk_length_in_kb=3 | chunk_length_in_kb
          class=LZ4Compressor chunk_length_in_kb=dog | chunk_length_in_kb
          class=LZ4Compressor compression_level=3 | Unknown compression options compression_level
          class=ZstdCompressor compression_level=23 | compression_level
          class=LZ4Compressor sstable_compression=LZ4Compressor | older name
          class=LZ4Compressor enabled=false | no other options
          class=LZ4Compressor min_compress_ratio=0.5 | min_compress_ratio
          """)
  void refusesBadCompression(String options, String message) {
    assertThatThrownBy(() -> new CompressionOptions(map(options)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void turnsEachStrategyIntoSettingsOfTheOneEngine() {
    assertThat(strategy("SizeTiered", "min_threshold=3 min_sstable_size=9").grouping())
        .isEqualTo(new BySize(3, 0.5, 1.5, 9));
    assertThat(strategy("Leveled", "sstable_size_in_mb=2"))
        .extracting(Strategy::grouping, Strategy::fileBytes)
        .containsExactly(new ByLevel(List.of(-8)), 2L << 20);
    assertThat(strategy("Unified", "scaling_parameters=T8,L4,N,-3 target_sstable_size=1.5GiB"))
        .extracting(Strategy::grouping, Strategy::fileBytes)
        .containsExactly(new ByLevel(List.of(6, -2, 0, -3)), 3L << 29);
    assertThat(
            strategy("TimeWindow", "compaction_window_unit=MINUTES compaction_window_size=10")
                .grouping())
        .isEqualTo(new ByWindow(600_000_000, new BySize(4, 0.5, 1.5, 50 << 20)));
    assertThat(new CompactionOptions(map("class=LeveledCompactionStrategy")).normalized())
        .isEqualTo(
            map(
                "class=org.apache.cassandra.db.compaction.LeveledCompactionStrategy min_threshold=4"
                    + " max_threshold=32"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Random | enabled=true | Unable to find compaction strategy class
          SizeTiered | abc=1 | Properties specified [abc] are not understood by SizeTieredCompactionStrategy
          SizeTiered | min_threshold=1 | cannot be less than 2
          SizeTiered | min_threshold=40 | cannot be greater than max
          SizeTiered | bucket_low=2 | bucket_high value
          SizeTiered | tombstone_threshold=NaN | tombstone_threshold
          SizeTiered | enabled=certainly | either
          Leveled | sstable_size_in_mb=-5 | sstable_size_in_mb must be larger than 0, but was -5
          TimeWindow | compaction_window_unit=WEEKS | WEEKS is not valid
          TimeWindow | unsafe_aggressive_sstable_expiration=true | not supported
          Unified | scaling_parameters=T1 | lower than 2
          Unified | scaling_parameters=T4, | must match
          Unified | target_sstable_size=big | not a parsable size
          """)
  void refusesBadCompaction(String name, String options, String message) {
    assertThatThrownBy(() -> strategy(name, options))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  private static Strategy strategy(String name, String options) {
    return new CompactionOptions(map("class=" + name + "CompactionStrategy " + options)).strategy();
  }

  private static Map<String, String> map(String options) {
    return Arrays.stream(options.split(" "))
        .map(pair -> pair.split("=", -1))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
