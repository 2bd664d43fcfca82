/** What the memtables and the cache share: a pool of chunks, and an index built from them. */
@NullMarked
package io.millrace.storage.memory;

import org.jspecify.annotations.NullMarked;
