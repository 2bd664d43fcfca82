package io.millrace.cluster.repair;

import io.millrace.catalog.FieldReader;
import io.millrace.catalog.FieldWriter;
import io.millrace.cluster.journal.DurableFiles;
import io.millrace.storage.TokenSteps;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * Progress along the ring, under names, in one file. Values only rise, and losing them costs only
 * work done again. Any thread may call.
 *
 * <pre>
 * checked file:  list of (text name | list of (i64 last token | i64 value))
 * </pre>
 */
final class Ledger {
  private final Path file;
  private final Map<String, TokenSteps> byName = new ConcurrentHashMap<>();
  private boolean unsaved;

  Ledger(Path file) {
    this.file = file;
    try {
      FieldReader in = new FieldReader(DurableFiles.readChecked(file));
      byName.putAll(in.map(in::text, () -> read(in)));
    } catch (NoSuchFileException _) {
      // Nothing has been done yet.
    } catch (IOException e) {
      LoggerFactory.getLogger(Ledger.class)
          .warn("The work that {} records will be done again: {}", file, e.getMessage());
    }
  }

  TokenSteps get(String name) {
    return byName.getOrDefault(name, TokenSteps.ZERO);
  }

  /** Returns whether any value rose. */
  synchronized boolean raise(String name, TokenSteps values) {
    TokenSteps raised = get(name).combine(values, Math::max);
    if (raised.equals(get(name))) {
      return false;
    }
    byName.put(name, raised);
    unsaved = true;
    return true;
  }

  synchronized void keepOnly(Set<String> names) {
    unsaved |= byName.keySet().retainAll(names);
  }

  synchronized void save() throws IOException {
    if (unsaved) {
      FieldWriter out = new FieldWriter();
      out.list(byName.entrySet(), entry -> write(entry.getValue(), out.text(entry.getKey())));
      DurablePaths.createDirectories(Objects.requireNonNull(file.getParent()));
      DurableFiles.replaceChecked(file, out.toBytes());
      unsaved = false;
    }
  }

  static void write(TokenSteps steps, FieldWriter out) {
    out.i32(steps.steps());
    for (int i = 0; i < steps.steps(); i++) {
      out.i64(steps.end(i)).i64(steps.value(i));
    }
  }

  static TokenSteps read(FieldReader in) {
    TokenSteps.Builder steps = new TokenSteps.Builder();
    for (int left = in.i32(); left > 0; left--) {
      steps.upTo(in.i64(), in.i64());
    }
    return steps.build();
  }
}
