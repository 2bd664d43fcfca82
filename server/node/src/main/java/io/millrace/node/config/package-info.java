/** A node's settings: their names and ranges, where they come from, and the memory budget. */
@NullMarked
package io.millrace.node.config;

import org.jspecify.annotations.NullMarked;
