package io.millrace.node.client;

import io.millrace.catalog.Login;
import io.millrace.node.audit.ShardAudit;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireReader;
import io.millrace.query.Execution;
import io.millrace.query.RequestText;
import io.millrace.query.Statements;
import io.millrace.stages.Trace;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A client's request, from the protocol stage until its reply is with its connection. Pooled. */
final class Request extends Execution {
  private static final int FIRST_BODY_BYTES = 256;
  private static final byte[] NO_BYTES = {};

  private final Clients clients;
  private final Recorder recorder;
  private byte[] body = new byte[FIRST_BODY_BYTES];
  private int length;
  private @Nullable Connection connection;
  private Opcode opcode = Opcode.QUERY;
  private int version;
  private int stream;
  private long deadlineNs;
  private @Nullable String keyspaceAtStart;
  boolean takenForRead;
  long admittedNs;
  Recorder.@Nullable Tracing tracing;

  /** The {@link Room} that this has asked for, and how much it was given. */
  private long wantedBytes;

  private long heldBytes;

  Request(Clients clients, Statements statements, Recorder recorder) {
    super(statements);
    this.clients = clients;
    this.recorder = recorder;
  }

  /** Copies the decoder's request, since the decoder moves on. */
  void fill(Connection from, FrameDecoder frame, long dueNs) {
    connection = from;
    if (opcode != frame.opcode()) { // Storing a reference costs a write barrier.
      opcode = frame.opcode();
    }
    version = frame.version();
    stream = frame.stream();
    deadlineNs = dueNs;
    recorder.admitted(this, frame.isTracing());
    WireReader in = frame.body();
    length = in.remaining();
    if (length > body.length) {
      body =
          length > FREE_BYTES
              ? clients.shard().arrays().take(length)
              : new byte[BitUtil.findNextPositivePowerOfTwo(length)];
    }
    System.arraycopy(in.array(), in.position(), body, 0, length);
  }

  /** The size of the body, if it is large enough to count against the shard's limit. */
  int bulkBodyBytes() {
    return length > FREE_BYTES ? length : 0;
  }

  Connection connection() {
    return Objects.requireNonNull(connection);
  }

  void run(WireReader reader) {
    wantedBytes = 0;
    if (tracing != null) {
      tracing.trace().step("cql", "Waited to start");
    }
    ShardAudit audit = clients.audit();
    if (audit != null) {
      keyspaceAtStart = connection().keyspace();
      CqlException refusal = audit.refusal();
      if (refusal != null) {
        refuse(refusal, version, stream);
        return;
      }
    }
    boolean large = length > FREE_BYTES;
    start(opcode, reader.wrap(body, 0, length), version, stream, connection().keyspace());
    if (large) {
      reader.wrap(NO_BYTES, 0, 0);
    }
  }

  Opcode opcode() {
    return opcode;
  }

  String text(RequestText text) {
    return text.of(opcode, new WireReader().wrap(body, 0, length), version);
  }

  @Override
  public @Nullable Trace trace() {
    return tracing == null ? null : tracing.trace();
  }

  @Override
  public long deadlineNs() {
    return deadlineNs;
  }

  @Override
  public boolean takeRoom(long bytes) {
    wantedBytes = Math.min(wantedBytes + bytes, maxRoomBytes());
    return takeWantedRoom();
  }

  /** A deferred request takes what it is known to need before it runs again. */
  boolean takeWantedRoom() {
    if (wantedBytes > heldBytes) {
      if (!clients.room().take(connection().account(), heldBytes, wantedBytes - heldBytes)) {
        return false;
      }
      heldBytes = wantedBytes;
    }
    return true;
  }

  long wantedBytes() {
    return wantedBytes;
  }

  @Override
  protected void deferred() {
    if (heldBytes > 0) { // It was growing, and must not start again for each step.
      wantedBytes = Math.min(2 * wantedBytes, maxRoomBytes());
    }
    forgetLarge();
    clients.releaseRoom(connection(), heldBytes);
    heldBytes = 0;
    clients.defer(this);
  }

  @Override
  protected void replied(boolean failed) {
    ShardAudit audit = clients.audit();
    if (audit != null) {
      byte[] client = connection().auditName();
      audit.request(
          client, keyspaceAtStart, opcode, version, body, length, failed ? reply() : null);
    }
    recorder.finished(this, failed);
    connection().replies().add(reply(), heldBytes);
    clients.finished(this, failed);
    if (heldBytes > 0 || length > FREE_BYTES || reply().array().length > FREE_BYTES) {
      forgetLarge();
      heldBytes = 0;
    }
    if (length > FREE_BYTES) {
      clients.shard().arrays().give(body);
      body = new byte[FIRST_BODY_BYTES];
    }
  }

  @Override
  protected Source source() {
    return new Source(opcode, Arrays.copyOf(body, length), connection().keyspace());
  }

  @Override
  public Login login() {
    return connection().login();
  }

  @Override
  protected void use(String keyspace) {
    connection().use(keyspace);
  }
}
