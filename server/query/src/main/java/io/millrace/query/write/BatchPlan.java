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
            "Timestamp must be set either on BATCH or individual statements");
      }
    }
    checkCounters(kind, counters, members.size(), timestamp);
    if (hasConditions(members)) {
      if (timestamp.isGiven()) {
        throw CqlException.invalid("Cannot provide custom timestamp for conditional BATCH");
      }
      if (members.stream().anyMatch(member -> member.plan.clustering().hasIn())) {
        throw CqlException.invalid(
            "IN on the clustering key columns is not supported with conditional updates");
      }
      Table first = members.getFirst().plan.table();
      if (members.stream().anyMatch(member -> member.plan.table().id() != first.id())) {
        throw CqlException.invalid("Batch with conditions cannot span multiple tables");
      }
    }
  }

  private static void checkCounters(
      Statement.Batch.Kind kind, long counters, int all, Parameter timestamp) {
    if (counters > 0 && timestamp.isGiven()) {
      throw CqlException.invalid("Cannot provide custom timestamp for counter BATCH");
    }
    if (kind == Statement.Batch.Kind.COUNTER && counters < all) {
      throw CqlException.invalid("Cannot include non-counter statement in a counter batch");
    }
    if (kind == Statement.Batch.Kind.LOGGED && counters > 0) {
      throw CqlException.invalid("Cannot include a counter statement in a logged batch");
    }
    if (counters > 0 && counters < all) {
      throw CqlException.invalid(
          "Counter and non-counter mutations cannot exist in the same batch");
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
