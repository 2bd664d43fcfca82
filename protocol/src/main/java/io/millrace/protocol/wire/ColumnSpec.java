package io.millrace.protocol.wire;

import io.millrace.protocol.types.CqlType;

/** A column of a result, or a bind marker, as a client is told of it. */
public record ColumnSpec(String keyspace, String table, String name, CqlType type) {}
