package io.millrace.node.config;

import io.millrace.stages.Affinity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/**
 * What this process may use, from which the {@code auto} settings follow.
 *
 * @param cores the affinity mask; empty where the system does not say
 * @param processors how many cores' worth of time there is, under the mask and any quota
 * @param launchedMemoryBytes the {@code memory} that the launcher sized the heap for; empty when
 *     the node is a guest in another program's JVM
 */
public record Machine(
    List<Integer> cores,
    int processors,
    boolean hasCpuQuota,
    OptionalLong launchedMemoryBytes,
    long heapBytes) {
  private static final Path CGROUPS = Path.of("/sys/fs/cgroup");

  public static Machine current() {
    List<Integer> cores = Arrays.stream(Affinity.allowedCores()).boxed().toList();
    int processors = Runtime.getRuntime().availableProcessors();
    Long launched = Long.getLong("millrace.launcher.memory");
    return new Machine(
        cores,
        processors,
        processors < cores.size() || hasCpuQuota(CGROUPS, Path.of("/proc/self/cgroup")),
        launched == null ? OptionalLong.empty() : OptionalLong.of(launched),
        Runtime.getRuntime().maxMemory());
  }

  /** The JVM rounds a quota to whole cores, so it cannot tell of one as large as the mask. */
  static boolean hasCpuQuota(Path root, Path membership) {
    if (startsWithNumber(root.resolve("cpu/cpu.cfs_quota_us"))) {
      return true;
    }
    for (String line : lines(membership)) {
      if (line.startsWith("0::/")) {
        Path own = root.resolve(line.substring("0::/".length()));
        for (Path group = own; group != null && group.startsWith(root); group = group.getParent()) {
          if (startsWithNumber(group.resolve("cpu.max"))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** No quota is written "max" or "-1". */
  private static boolean startsWithNumber(Path file) {
    List<String> lines = lines(file);
    return !lines.isEmpty() && Character.isDigit(lines.getFirst().charAt(0));
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException absent) {
      return List.of();
    }
  }
}
