package io.millrace.query;

import io.millrace.protocol.cql.Statement;
import io.millrace.query.run.Plan;
import org.jspecify.annotations.Nullable;

/** A statement that reads and writes no rows. It is checked only when it runs. */
record SlowPlan(Statement statement, @Nullable String keyspace) implements Plan {}
