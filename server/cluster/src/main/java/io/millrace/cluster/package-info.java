/** Coordination: checks consistency levels and takes commands to the shards that own their data. */
@NullMarked
package io.millrace.cluster;

import org.jspecify.annotations.NullMarked;
