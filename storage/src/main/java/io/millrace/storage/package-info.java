/** One shard's log-structured store of partitions, over bytes. */
@NullMarked
package io.millrace.storage;

import org.jspecify.annotations.NullMarked;
