/** A table's compression and compaction options, under Cassandra's names. */
@NullMarked
package io.millrace.storage.options;

import org.jspecify.annotations.NullMarked;
