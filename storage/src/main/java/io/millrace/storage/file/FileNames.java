package io.millrace.storage.file;

import java.nio.file.Path;

/** Names a table's new files, in a directory that exists. */
public interface FileNames {
  /** An id that no file of this shard has had. */
  long nextId();

  Path path(long id);
}
