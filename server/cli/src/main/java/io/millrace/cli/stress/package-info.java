/**
 * A load generator for any CQL server.
 *
 * <p>Every stored value is a function of its row's primary key and a seed, so that any row of any
 * reply can be checked with no record of what was written. A {@code Profile} describes the load, a
 * {@code Workload} binds it to the server's tables, and each {@code Worker} drives its own
 * connections through one {@code Phase} after another.
 */
@NullMarked
package io.millrace.cli.stress;

import org.jspecify.annotations.NullMarked;
