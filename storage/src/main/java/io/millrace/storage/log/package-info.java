/** A shard's commit log: group commit, recycled segments and replay. */
@NullMarked
package io.millrace.storage.log;

import org.jspecify.annotations.NullMarked;
