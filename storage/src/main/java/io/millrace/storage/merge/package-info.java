/** Cursors over partitions, and the one merge of them that reads, flushes and compactions share. */
@NullMarked
package io.millrace.storage.merge;

import org.jspecify.annotations.NullMarked;
