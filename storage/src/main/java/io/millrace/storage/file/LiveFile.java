package io.millrace.storage.file;

/**
 * A file as part of a table.
 *
 * @param firstToken tokens below this are not served: a compaction has already rewritten them
 */
public record LiveFile(SortedFile file, long firstToken) {
  public long minToken() {
    return Math.max(firstToken, file.stats().minToken());
  }

  public long maxToken() {
    return file.stats().maxToken();
  }

  public boolean overlaps(LiveFile other) {
    return minToken() <= other.maxToken() && other.minToken() <= maxToken();
  }
}
