/** The per-core runtime: one thread runs a Netty loop, then each of its stages as a batch. */
@NullMarked
package io.millrace.stages;

import org.jspecify.annotations.NullMarked;
