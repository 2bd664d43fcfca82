package io.millrace.protocol.wire;

import io.millrace.protocol.CqlException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The kinds of event for which a client can register. */
public enum EventType {
  TOPOLOGY_CHANGE,
  STATUS_CHANGE,
  SCHEMA_CHANGE;

  /** Reads the body of a REGISTER request. */
  public static Set<EventType> decodeRegister(WireReader in) {
    Set<EventType> types = EnumSet.noneOf(EventType.class);
    for (String name : in.readStringList()) {
      try {
        types.add(valueOf(name.toUpperCase(Locale.ROOT)));
      } catch (IllegalArgumentException e) {
        throw CqlException.protocol("Invalid value '" + name + "' for an event type");
      }
    }
    return types;
  }
}
