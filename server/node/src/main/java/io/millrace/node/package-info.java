/** The wiring: shards, their loops, the CQL port and the slow paths around them. */
@NullMarked
package io.millrace.node;

import org.jspecify.annotations.NullMarked;
