package io.millrace.protocol.wire;

/** News that the server sends unasked to the clients that registered for its type. */
public sealed interface Event permits SchemaChange, NodeChange {
  EventType type();

  /** Appends what follows the type in an EVENT body. */
  void write(WireWriter out, int version);
}
