/** Runs read commands and mutations on the shard that owns their partition. */
@NullMarked
package io.millrace.replica;

import org.jspecify.annotations.NullMarked;
