package io.millrace.protocol.cql;

import org.jspecify.annotations.Nullable;

/**
 * One item of {@code ORDER BY} or {@code CLUSTERING ORDER BY}.
 *
 * @param nearestTo the vector after {@code ANN OF}
 */
public record Ordering(String column, boolean descending, @Nullable Term nearestTo) {}
