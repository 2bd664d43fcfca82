package io.millrace.query;

import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.query.run.Plan;
import java.util.List;

/**
 * A plan, and the markers that a request must bind to run it.
 *
 * @param usesKeyspace whether its meaning depends on the keyspace in use
 * @param heapBytes roughly what it holds beside the values of its constants
 */
record Planned(Plan plan, List<ColumnSpec> markers, boolean usesKeyspace, long heapBytes) {}
