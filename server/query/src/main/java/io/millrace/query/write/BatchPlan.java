package io.millrace.query.write;

import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Statement;
import io.millrace.query.run.Parameter;
import io.millrace.query.run.Plan;
import java.util.List;

/** Statements that are written together, checked to belong together. */
public record BatchPlan(
    Statement.Batch.Kind kind, List<Member> members, Parameter timestamp, Parameter timeout)
    implements Plan {

  /** A statement, and the index among the request's values of its first. */
  public record Member(WritePlan plan, int firstValue) {}

  public BatchPlan {
    long counters = 0;
    for (Member member : members) {
      counters += member.plan.table().isCounter() ? 1 : 0;
      if (timestamp.isGiven() && member.plan.timestamp().isGiven()) {
        throw CqlException.invalid(
            "Timestamp must be set either on the batch or on its statements; remove one of the"
                + " two");
      }
    }
    checkCounters(kind, counters, members.size(), timestamp);
    if (hasConditions(members)) {
      if (timestamp.isGiven()) {
        throw CqlException.invalid(
            "Cannot provide custom timestamp: a conditional batch is timed when it is decided, so"
                + " remove USING TIMESTAMP");
      }
      if (members.stream().anyMatch(member -> member.plan.clustering().hasIn())) {
        throw CqlException.invalid(
            "IN on the clustering key columns is not supported with conditional updates");
      }
      Table first = members.getFirst().plan.table();
      if (members.stream().anyMatch(member -> member.plan.table().id() != first.id())) {
        throw CqlException.invalid(
            "A conditional batch cannot span multiple tables; send one for each table");
      }
    }
  }

  private static void checkCounters(
      Statement.Batch.Kind kind, long counters, int all, Parameter timestamp) {
    if (counters > 0 && timestamp.isGiven()) {
      throw CqlException.invalid(
          "Cannot provide custom timestamp: counters keep their own clocks, so remove USING"
              + " TIMESTAMP from the batch");
    }
    if (kind == Statement.Batch.Kind.COUNTER && counters < all) {
      throw CqlException.invalid(
          "This counter batch holds a non-counter statement; send that apart");
    }
    if (kind == Statement.Batch.Kind.LOGGED && counters > 0) {
      throw CqlException.invalid(
          "This logged batch holds a counter statement; use BEGIN COUNTER BATCH");
    }
    if (counters > 0 && counters < all) {
      throw CqlException.invalid(
          "Counter and non-counter mutations need a batch each; split this one");
    }
  }

  static boolean hasConditions(List<Member> members) {
    for (Member member : members) {
      if (!member.plan.conditions().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int[] partitionKeyMarkers() {
    boolean oneTable = members.stream().map(member -> member.plan.table()).distinct().count() == 1;
    return oneTable ? members.getFirst().plan.partitionKeyMarkers() : new int[0];
  }
}
