/** The off-heap, scan-resistant cache of small partitions and of file blocks. */
@NullMarked
package io.millrace.storage.cache;

import org.jspecify.annotations.NullMarked;
