package io.millrace.protocol.cql;

import java.util.List;

/**
 * A statement and its bind markers.
 *
 * @param markers in order of appearance, so a marker's position here is its index. A name that is
 *     used twice gives two markers.
 */
public record ParsedStatement(Statement statement, List<Term.Marker> markers) {}
