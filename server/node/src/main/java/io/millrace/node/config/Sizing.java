package io.millrace.node.config;

import static io.millrace.node.config.MemoryBudget.MIB;

import java.util.List;
import java.util.Optional;

/** Fits a node to its machine: it checks a setting that is given, and works out one that is not. */
final class Sizing {
  private static final long GUEST_MEMORY_BYTES = 1024 * MIB;
  private static final int GUEST_HEAP_FRACTION = 5;

  private Sizing() {}

  static MemoryBudget budget(Machine machine, Optional<Long> given) {
    long launched = machine.launchedMemoryBytes().orElse(GUEST_MEMORY_BYTES);
    long total = given.orElse(launched);

    if (machine.launchedMemoryBytes().isEmpty()) {
      return new MemoryBudget(total, total / GUEST_HEAP_FRACTION);
    }
    if (total != launched) {
      throw new SettingsException(
          ("memory is %dm, but the launcher sized the heap for %dm. Give it as --memory, or on a"
                  + " line of its own in a UTF-8 file, as in 'memory: 4g'.")
              .formatted(total / MIB, launched / MIB));
    }
    return new MemoryBudget(total, machine.heapBytes());
  }

  static int shards(Machine machine, MemoryBudget budget, Optional<Integer> given) {
    int shards =
        given.orElse(Math.clamp(Math.min(machine.processors(), budget.ampleShards()), 1, 256));
    if (shards > budget.mostShards()) {
      throw new SettingsException(
          "memory of %dm is enough for %d shards, but shards is %d. Raise memory, or lower shards."
              .formatted(budget.totalBytes() / MIB, budget.mostShards(), shards));
    }
    return shards;
  }

  static int maxFrameBytes(MemoryBudget budget, int shards, Optional<Long> given) {
    long bytes = given.orElse(budget.defaultFrameBytes(shards));
    if (bytes > budget.mostFrameBytes(shards)) {
      throw new SettingsException(
          ("max_frame_size is %dk, but the heap of each of %d shards has room for %dk."
                  + " Raise memory, or lower shards or max_frame_size.")
              .formatted(bytes >> 10, shards, budget.mostFrameBytes(shards) >> 10));
    }
    return (int) bytes;
  }

  static List<Integer> pinnedCores(Machine machine, int shards, Optional<Boolean> given) {
    List<Integer> cores = machine.cores();
    boolean pin = given.orElse(shards == cores.size() && !machine.hasCpuQuota());
    if (pin && shards > cores.size()) {
      throw new SettingsException(
          "stages.pin is on, but there are %d shards and only %d cores to pin them to"
              .formatted(shards, cores.size()));
    }
    return pin ? List.copyOf(cores.subList(0, shards)) : List.of();
  }
}
