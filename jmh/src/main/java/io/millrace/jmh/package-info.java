/** The benchmarks. Run them with {@code jmh/run}. */
@NullMarked
package io.millrace.jmh;

import org.jspecify.annotations.NullMarked;
