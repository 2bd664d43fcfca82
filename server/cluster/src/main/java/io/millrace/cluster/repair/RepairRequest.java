package io.millrace.cluster.repair;

import io.millrace.catalog.Member;
import io.millrace.catalog.Table;
import io.millrace.cluster.repair.walk.Span;
import java.util.List;
import java.util.function.Predicate;

/**
 * A repair that an operator asks for, of ranges that this node holds.
 *
 * @param spans only what lies in these
 * @param ledOnly only the ranges that this node repairs by itself, so that no two nodes share one
 * @param among only the replicas that pass, and this node
 * @param skipDown goes on without replicas that are down
 * @param preview compares, and changes nothing
 */
public record RepairRequest(
    List<Table> tables,
    List<Span> spans,
    boolean ledOnly,
    Predicate<Member> among,
    boolean skipDown,
    boolean preview) {

  /**
   * What came of it.
   *
   * @param differences how many stretches of a table, of up to about 16 MiB, were not equal
   * @param complete whether every replica took part, so that the repair lets tombstones go
   */
  public record Result(
      int tables, int ranges, long differences, long movedBytes, boolean complete) {}
}
