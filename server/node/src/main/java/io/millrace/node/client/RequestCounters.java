package io.millrace.node.client;

/** What one shard has served. Its thread writes them; any may read values that are a moment old. */
public final class RequestCounters {
  long requests;
  long errors;
  int connections;

  public long requests() {
    return requests;
  }

  /** The requests that were answered with an error. */
  public long errors() {
    return errors;
  }

  public int connections() {
    return connections;
  }
}
