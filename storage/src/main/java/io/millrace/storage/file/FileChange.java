package io.millrace.storage.file;

import java.util.List;
import java.util.Map;

/**
 * One atomic step from a {@link FileSet} to the next.
 *
 * @param firstTokens the new {@link LiveFile#firstToken} of files that stay
 */
public record FileChange(
    List<SortedFile> added, List<SortedFile> removed, Map<SortedFile, Long> firstTokens) {}
