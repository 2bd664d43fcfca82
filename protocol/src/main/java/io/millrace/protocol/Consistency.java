package io.millrace.protocol;

/** A consistency level. */
public enum Consistency {
  ANY(0),
  ONE(1),
  TWO(2),
  THREE(3),
  QUORUM(4),
  ALL(5),
  LOCAL_QUORUM(6),
  EACH_QUORUM(7),
  SERIAL(8),
  LOCAL_SERIAL(9),
  LOCAL_ONE(10);

  private static final Consistency[] BY_CODE = values();

  private final int code;

  Consistency(int code) {
    this.code = code;
  }

  /** The level that has this code on the wire; an unknown code is a protocol error. */
  public static Consistency of(int code) {
    if (code < 0 || code >= BY_CODE.length) {
      throw CqlException.protocol("Unknown code " + code + " for a consistency level");
    }
    return BY_CODE[code];
  }

  public int code() {
    return code;
  }

  public boolean isSerial() {
    return this == SERIAL || this == LOCAL_SERIAL;
  }

  /** Whether only replicas in the coordinator's data centre count. */
  public boolean isLocal() {
    return this == LOCAL_ONE || this == LOCAL_QUORUM || this == LOCAL_SERIAL;
  }
}
