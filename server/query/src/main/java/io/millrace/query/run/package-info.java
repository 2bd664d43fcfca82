/** What all kinds of statement need of their request, their shard and their node. */
@NullMarked
package io.millrace.query.run;

import org.jspecify.annotations.NullMarked;
