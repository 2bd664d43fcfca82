package io.millrace.stages;

/**
 * How much a stage does before it lets the next one run.
 *
 * @param maxBatch the most items in one drain; 1 turns batching off
 * @param quotaNs the longest that one drain or one step of background work should take
 */
public record Limits(int maxBatch, long quotaNs) {
  public static final Limits DEFAULT = new Limits(128, 500_000);
}
