package io.millrace.catalog;

/**
 * A column as it was when it was last dropped under its name, with tuples in place of user types.
 *
 * @param keepsLaterCells whether the drop gave a timestamp of its own, and so took only the cells
 *     written up to then. If such a column is added again it resumes under its old id.
 */
public record DroppedColumn(Column column, long droppedAtMicros, boolean keepsLaterCells) {}
