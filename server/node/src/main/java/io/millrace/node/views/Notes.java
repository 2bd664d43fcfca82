package io.millrace.node.views;

import io.millrace.catalog.FieldReader;
import io.millrace.catalog.FieldWriter;
import io.millrace.cluster.journal.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The {@link Note} of each view, by table id, and the file that keeps them. Losing that only makes
 * work start over. One thread changes them, and any may read.
 *
 * <pre>
 * checked file:  list of (i32 table | note)
 * </pre>
 */
final class Notes {
  private static final long SAVE_INTERVAL_NS = 1_000_000_000;

  private final Path file;
  private final Map<Integer, Note> notes = new ConcurrentHashMap<>();
  private Map<Integer, Note> saved = Map.of();
  private long savedAtNs = System.nanoTime();

  Notes(Path file) {
    this.file = file;
  }

  void load() {
    if (!Files.exists(file)) {
      return;
    }
    try {
      FieldReader in = new FieldReader(DurableFiles.readChecked(file));
      saved = in.map(in::i32, () -> Note.read(in));
      notes.putAll(saved);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(Notes.class)
          .warn("Cannot read {}, so unfinished builds of views start over: {}", file, e.toString());
    }
  }

  @Nullable Note get(int table) {
    return notes.get(table);
  }

  void put(int table, Note note) {
    notes.put(table, note);
  }

  void keepOnly(Set<Integer> tables) {
    notes.keySet().retainAll(tables);
  }

  void wantSweeps() {
    notes.replaceAll((_, note) -> note.wantingSweep());
  }

  /** At most once a second. */
  void saveIfDue() throws IOException {
    if (System.nanoTime() - savedAtNs > SAVE_INTERVAL_NS) {
      save();
    }
  }

  void save() throws IOException {
    savedAtNs = System.nanoTime();
    Map<Integer, Note> now = Map.copyOf(notes);
    if (!now.equals(saved)) {
      FieldWriter out = new FieldWriter();
      out.list(now.entrySet(), each -> each.getValue().write(out.i32(each.getKey())));
      DurableFiles.replaceChecked(file, out.toBytes());
      saved = now;
    }
  }
}
