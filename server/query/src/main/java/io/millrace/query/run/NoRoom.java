package io.millrace.query.run;

/** Ends a call that must wait for others to give back memory. The client never hears of it. */
public final class NoRoom extends RuntimeException {
  public NoRoom() {
    super("no room", null, false, false);
  }
}
