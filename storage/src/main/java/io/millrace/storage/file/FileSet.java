package io.millrace.storage.file;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's files at one moment, grouped into runs. It holds no references to them. */
public final class FileSet {
  public static final FileSet EMPTY = of(List.of());

  private final List<LiveFile> files;
  private final List<Run> runs;

  private FileSet(List<LiveFile> files, List<Run> runs) {
    this.files = List.copyOf(files);
    this.runs = List.copyOf(runs);
  }

  public static FileSet of(List<LiveFile> files) {
    List<LiveFile> ordered = new ArrayList<>(files);
    ordered.sort(Comparator.comparingLong(FileSet::runOf).thenComparingLong(LiveFile::minToken));
    List<Run> runs = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= ordered.size(); end++) {
      // Files that came from different shards can share a run's number, and then they overlap.
      if (end == ordered.size()
          || runOf(ordered.get(end)) != runOf(ordered.get(start))
          || ordered.get(end).overlaps(ordered.get(end - 1))) {
        runs.add(new Run(ordered.subList(start, end)));
        start = end;
      }
    }
    runs.sort(Comparator.comparingLong(Run::maxTimestamp).reversed());
    return new FileSet(files, runs);
  }

  public FileSet with(List<SortedFile> added) {
    return apply(new FileChange(added, List.of(), Map.of()));
  }

  public FileSet apply(FileChange change) {
    Set<SortedFile> removed = new HashSet<>(change.removed());
    List<LiveFile> next = new ArrayList<>();
    for (LiveFile live : files) {
      if (!removed.contains(live.file())) {
        next.add(
            new LiveFile(
                live.file(), change.firstTokens().getOrDefault(live.file(), live.firstToken())));
      }
    }
    change.added().forEach(file -> next.add(new LiveFile(file, Long.MIN_VALUE)));
    return of(next);
  }

  public List<LiveFile> files() {
    return files;
  }

  /** The runs, with the greatest {@link Run#maxTimestamp} first. */
  public List<Run> runs() {
    return runs;
  }

  public int runCount() {
    return runs.size();
  }

  public Run run(int index) {
    return runs.get(index);
  }

  public long bytes() {
    return runs.stream().mapToLong(Run::bytes).sum();
  }

  /** A partition counts once for each file that holds it. */
  public long partitions() {
    return runs.stream().flatMapToLong(run -> run.each(FileStats::partitions)).sum();
  }

  private static long runOf(LiveFile live) {
    return live.file().stats().run();
  }
}
