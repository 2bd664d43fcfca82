/** Recent writes, off the heap, until a flush puts them in a file. */
@NullMarked
package io.millrace.storage.memtable;

import org.jspecify.annotations.NullMarked;
