package io.millrace.catalog;

/** A new name for a column or a field. */
public record Rename(String from, String to) {}
