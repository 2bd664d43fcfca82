package io.millrace.protocol.cql;

import org.jspecify.annotations.Nullable;

/** One column of a query's result: an expression, and the name given to it with {@code AS}. */
public record Selector(Term term, @Nullable String alias) {}
