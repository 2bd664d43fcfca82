/** Merges a table's runs of files in the background. */
@NullMarked
package io.millrace.storage.compaction;

import org.jspecify.annotations.NullMarked;
