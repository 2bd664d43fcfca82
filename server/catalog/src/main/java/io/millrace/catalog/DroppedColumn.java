package io.millrace.catalog;

/** A column as it was when it was last dropped under its name. */
public record DroppedColumn(Column column, long droppedAtMicros) {}
