package io.millrace.catalog;

import io.millrace.protocol.types.CqlType;

/**
 * A column of a table.
 *
 * @param id what stored cells carry: counted from 0, kept through a rename and never given to
 *     another column of the table, so that ALTER rewrites nothing and a dropped column's cells
 *     never return
 * @param position the place within the partition key or the clustering; -1 for other columns
 * @param descending whether this is a clustering column that sorts in reverse
 */
public record Column(
    int id, String name, CqlType type, Kind kind, int position, boolean descending) {

  /** A column's part in its table, in the order in which {@code SELECT *} lists them. */
  public enum Kind {
    PARTITION_KEY,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  public boolean isPartitionKey() {
    return kind == Kind.PARTITION_KEY;
  }

  public boolean isClustering() {
    return kind == Kind.CLUSTERING;
  }

  public boolean isPrimaryKey() {
    return isPartitionKey() || isClustering();
  }

  public boolean isStatic() {
    return kind == Kind.STATIC;
  }

  Column withId(int newId) {
    return new Column(newId, name, type, kind, position, descending);
  }

  Column withName(String newName) {
    return new Column(id, newName, type, kind, position, descending);
  }

  Column withType(CqlType newType) {
    return new Column(id, name, newType, kind, position, descending);
  }
}
