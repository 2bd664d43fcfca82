package io.millrace.node.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final long MIB = 1 << 20;
  static final Machine MACHINE = machine(4, 4096, false);

  @Test
  void defaultsUseEveryCoreAndStayOnLoopback() {
    Settings settings = build(MACHINE);
    assertThat(settings.address().getHostAddress()).isEqualTo("127.0.0.1");
    assertThat(settings.port()).isEqualTo(9042);
    assertThat(settings.pinnedCores()).containsExactly(0, 1, 2, 3);
    assertThat(settings.memoryBytes()).isEqualTo(4096 * MIB);
    assertThat(settings.requestTimeout()).isEqualTo(Duration.ofSeconds(10));
  }

  @Test
  void shardsThatShareTheirCoresAreNotPinned() {
    assertThat(build(machine(4, 4096, true)).pinnedCores()).isEmpty();
    assertThat(build(MACHINE, "shards=2").pinnedCores()).isEmpty();
    assertThat(build(MACHINE, "shards=2", "stages.pin=on").pinnedCores()).containsExactly(0, 1);
  }

  @Test
  void littleMemoryMeansFewerShards() {
    assertThat(build(machine(64, 256, false)).shards()).isEqualTo(1);
    assertThat(build(machine(64, 1024, false)).shards()).isEqualTo(2);
  }

  @Property(seed = "1", tries = 200)
  void thePartsFitInTheWhole(
      @ForAll @IntRange(min = 1, max = 300) int cores,
      @ForAll @IntRange(min = 256, max = 1 << 20) int memoryMib) {
    Machine machine = machine(cores, memoryMib, false);
    Settings settings = build(machine);
    long requestBytes =
        new MemoryBudget(settings.memoryBytes(), machine.heapBytes())
            .requestBytesPerShard(settings.shards());
    long shard = settings.storageBytesPerShard() + requestBytes;
    assertThat(shard * settings.shards() + machine.heapBytes()).isLessThan((memoryMib - 100) * MIB);
    assertThat(settings.storageBytesPerShard()).isGreaterThanOrEqualTo(32 * MIB);
    assertThat(requestBytes).isGreaterThanOrEqualTo(2L * settings.maxFrameBytes());
  }

  @ParameterizedTest
  @ValueSource(strings = {"4g", "4G", "4GB", "4Gi", "4 GiB", "4096m", " 4194304k "})
  void sizesAreReadAsPeopleWriteThem(String size) {
    assertThat(build(MACHINE, "memory=" + size).memoryBytes()).isEqualTo(4096 * MIB);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          prot=1                   | there is no setting 'prot'
          port                     | must be written KEY=VALUE
          port=65536               | port cannot be '65536'; it must be a whole number from 0 to 65535
          port=-1                  | port cannot be '-1'
          port=                    | port cannot be ''
          port=9180                | port and admin.port are both 9180
          memory=4096              | memory cannot be '4096'
          memory=1.5g              | memory cannot be '1.5g'
          memory=99999999999999t   | memory cannot be
          memory=2g                | the launcher sized the heap for 4096m
          shards=0                 | it must be auto, or a whole number from 1 to 256
          shards=200               | Raise memory, or lower shards
          max_frame_size=64m       | lower shards or max_frame_size
          cache=maybe              | it must be on or off
          request_timeout=10       | request_timeout cannot be '10'
          transport=kqueue         | one of io_uring, epoll, nio
          advertised_address=0.0.0.0 | Drivers cannot connect to 0.0.0.0
          """)
  void aBadSettingIsNamed(String assignment, String message) {
    assertThatThrownBy(() -> build(MACHINE, assignment))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message);
  }

  @Test
  void variablesAreSettings() {
    Map<String, String> variables =
        Map.of("MILLRACE_ADMIN_PORT", "7", "MILLRACE_JAVA_OPTIONS", "-ea", "PORT", "8");
    Settings settings = new SettingsBuilder().environment(variables).build(MACHINE);
    assertThat(List.of(settings.adminPort(), settings.port())).containsExactly(7, 9042);
    assertThatThrownBy(() -> new SettingsBuilder().environment(Map.of("MILLRACE_PROT", "1")))
        .hasMessageContaining("no setting 'MILLRACE_PROT'");
  }

  @Test
  void aQuotaOfAnyEnclosingCgroupCounts(@TempDir Path root) throws IOException {
    Path membership = Files.writeString(root.resolve("membership"), "0::/a/b\n");
    Files.writeString(Files.createDirectories(root.resolve("a/b")).resolve("cpu.max"), "max 1000");
    assertThat(Machine.hasCpuQuota(root, membership)).isFalse();
    Files.writeString(root.resolve("a/cpu.max"), "2000 1000");
    assertThat(Machine.hasCpuQuota(root, membership)).isTrue();
  }

  @Test
  void theManualListsNoOtherSetting() throws IOException {
    String manual = Files.readString(Path.of("../../docs/configuration.md"));
    String table = manual.split("\n## Settings\n")[1].split("\n## ")[0];
    assertThat(table.lines().filter(line -> line.startsWith("| `")).map(line -> line.split("`")[1]))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Setting.values()).map(Setting::key).toList());
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    List<String> manual = Files.readAllLines(Path.of("../../docs/configuration.md"));
    for (Setting setting : Setting.values()) {
      assertThat(manual)
          .contains(
              "| `%s` | `%s` | %s | %s |"
                  .formatted(
                      setting.key(), setting.defaultText(), setting.allowed(), setting.meaning()));
    }
  }

  private static Settings build(Machine machine, String... assignments) {
    SettingsBuilder builder = new SettingsBuilder();
    for (String assignment : assignments) {
      builder.assign(assignment, "--set");
    }
    return builder.build(machine);
  }

  private static Machine machine(int cores, long memoryMib, boolean hasCpuQuota) {
    return new Machine(
        IntStream.range(0, cores).boxed().toList(),
        cores,
        hasCpuQuota,
        OptionalLong.of(memoryMib * MIB),
        Math.min(8192, Math.min(32 + 3 * memoryMib / 16, 544 + memoryMib / 16)) * MIB);
  }
}
