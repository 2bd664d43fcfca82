/** The one encoding of rows that the log, memtables, files and the cache share. */
@NullMarked
package io.millrace.storage.row;

import org.jspecify.annotations.NullMarked;
