package io.millrace.protocol.cql;

import org.jspecify.annotations.Nullable;

/**
 * A {@code USING} clause.
 *
 * @param ttl an integer constant or a marker
 * @param timestamp an integer constant or a marker
 * @param timeout a duration constant or a marker
 */
public record Using(@Nullable Term ttl, @Nullable Term timestamp, @Nullable Term timeout) {
  /** Stands for an absent clause. */
  public static final Using NONE = new Using(null, null, null);
}
