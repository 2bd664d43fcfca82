package io.millrace.protocol;

/** The kind of write that timed out or failed. Drivers decide from it whether to retry. */
public enum WriteType {
  SIMPLE,
  BATCH,
  UNLOGGED_BATCH,
  COUNTER,
  BATCH_LOG,
  CAS,
  VIEW,
  CDC
}
