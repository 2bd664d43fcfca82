package io.millrace.query;

import io.millrace.catalog.Login;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.Statement;
import io.millrace.protocol.wire.BatchRequest;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.Envelope;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.Replies;
import io.millrace.protocol.wire.ResultMetadata;
import io.millrace.protocol.wire.Results;
import io.millrace.protocol.wire.StatementRequest;
import io.millrace.protocol.wire.WireReader;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import io.millrace.query.run.Call;
import io.millrace.query.run.NoRoom;
import io.millrace.query.run.Parameter;
import io.millrace.query.run.Plan;
import io.millrace.query.run.ShardContext;
import io.millrace.query.select.Reader;
import io.millrace.query.select.SelectPlan;
import io.millrace.query.write.BatchPlan;
import io.millrace.query.write.WritePlan;
import io.millrace.query.write.Writer;
import io.millrace.replica.Conditional;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One QUERY, PREPARE, EXECUTE or BATCH, from its body to its reply. It is pooled, and holds all
 * that a request needs, so that a prepared read or write allocates nothing. Only its shard's thread
 * may call.
 */
public abstract class Execution extends CountedCall implements AutoCloseable {
  private static final int KEPT_BYTES = Call.FREE_BYTES;

  /** A smaller prepared plan is left to the budget of the cache that it came from. */
  private static final int LARGE_PLAN_BYTES = 256 << 10;

  private static final int MEMBER_BYTES = 64;

  private final Statements statements;
  private final ShardContext shard;
  private final StatementRequest request = new StatementRequest();
  private final WireWriter reply;
  private final WireWriter constants = new WireWriter(0);
  private final Scope scope;
  private @Nullable BatchRequest batch;
  private @Nullable Reader reader;
  private @Nullable Writer writer;
  private RequestKind kind = RequestKind.OTHER;
  private int version;
  private int stream;
  private boolean clientMayBeStale;

  protected Execution(Statements statements) {
    super(statements.maxRoomBytes());
    this.statements = statements;
    this.shard = statements.shard();
    this.reply = new WireWriter(256, this::holdReply, shard.arrays());
    this.scope = new Scope(statements.uniqueTime(), statements.maxRoomBytes());
  }

  /** Called once for each start, perhaps from within it, with the envelope in {@link #reply}. */
  protected abstract void replied(boolean failed);

  /** Called instead if the request did nothing, and should start again when there is room. */
  protected abstract void deferred();

  /** The client has chosen a keyspace for its later requests. */
  protected abstract void use(String keyspace);

  /** A request as its client sent it, and the keyspace of that client's connection. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
  public record Source(Opcode opcode, byte[] body, @Nullable String keyspace) {}

  /** Null for a request that came from another node. */
  protected abstract @Nullable Source source();

  /** Who sent the request. */
  @Override
  public abstract Login login();

  /** Starts a request, whose body must stay as it is until the end. Throws nothing. */
  public final void start(
      Opcode opcode, WireReader body, int version, int stream, @Nullable String keyspace) {
    this.version = version;
    this.stream = stream;
    kind = RequestKind.of(opcode);
    beginCounting();
    reply.clear();
    Envelope.begin(reply, version, stream, Opcode.RESULT);
    try {
      if (opcode == Opcode.EXECUTE) {
        execute(body);
      } else if (opcode == Opcode.QUERY) {
        query(body, keyspace);
      } else if (opcode == Opcode.BATCH) {
        batch(body, keyspace);
      } else {
        prepare(body, keyspace);
      }
    } catch (RuntimeException e) {
      if (writer != null) {
        writer.abandon();
      }
      fail(e);
    }
  }

  /** Answers a request with an error, in place of starting it. */
  protected final void refuse(CqlException error, int version, int stream) {
    this.version = version;
    this.stream = stream;
    kind = RequestKind.OTHER;
    fail(error);
  }

  private void execute(WireReader body) {
    request.decodeExecute(body, version);
    Statements.Prepared prepared =
        statements.find(request.body(), request.statementOffset(), request.statementLength());
    clientMayBeStale = prepared.resultChanged();
    run(planOf(prepared));
  }

  private void query(WireReader body, @Nullable String keyspace) {
    request.decodeQuery(body, version);
    clientMayBeStale = true;
    var _ = statements.guard().rightsOf(login());
    String used = keyspace(request.options(), keyspace);
    Planned shared = statements.templates().find(request, used, constants);
    run(
        shared == null
            ? plan(request.body(), request.statementOffset(), request.statementLength(), used)
            : shared);
  }

  private Planned planOf(Statements.Prepared prepared) {
    Planned planned = prepared.planned();
    if (planned.heapBytes() > LARGE_PLAN_BYTES) {
      hold(planned.heapBytes());
    }
    return planned;
  }

  private Planned plan(byte[] body, int offset, int length, @Nullable String keyspace) {
    var _ = statements.guard().rightsOf(login()); // Even an error can tell of the schema.
    Planned planned = statements.plan(body, offset, length, keyspace);
    hold(planned.heapBytes());
    return planned;
  }

  private void prepare(WireReader body, @Nullable String keyspace) {
    request.decodePrepare(body, version);
    var _ =
        statements.guard().rightsOf(login()); // Rights are checked at each run; this needs a login.
    int offset = request.statementOffset();
    byte[] text = Arrays.copyOfRange(request.body(), offset, offset + request.statementLength());
    Statements.Prepared prepared = statements.prepare(text, keyspace(request.options(), keyspace));
    Plan plan = prepared.planned().plan();
    Results.writePrepared(
        reply,
        version,
        prepared.id().toBytes(),
        new ResultMetadata(prepared.planned().markers()),
        plan.partitionKeyMarkers(),
        plan.result());
    succeed();
  }

  private void run(Planned planned) {
    statements.guard().check(planned, login(), scope);
    QueryOptions options = request.options();
    if (!options.valueNames().isEmpty()) {
      options.orderValuesBy(planned.markers().stream().map(ColumnSpec::name).toList());
    }
    checkValueCount(planned, options.valueCount());
    scope.begin(options, shard.scheduler().epochMicros());
    Plan plan = planned.plan();
    kind = planned.kind();
    if (plan instanceof SelectPlan select) {
      reader().run(select);
    } else if (plan instanceof WritePlan write) {
      writer().run(write);
    } else if (plan instanceof BatchPlan members) {
      writer().run(members);
    } else {
      SlowPlan slow = (SlowPlan) plan;
      new SlowStatements(this, shard, slow.keyspace()).run(slow.statement());
    }
  }

  private void batch(WireReader body, @Nullable String keyspace) {
    BatchRequest all = batch == null ? new BatchRequest() : batch;
    batch = all;
    all.decode(body, version);
    hold((long) MEMBER_BYTES * all.size());
    List<BatchPlan.Member> members = new ArrayList<>(all.size());
    for (int i = 0; i < all.size(); i++) {
      int offset = all.statementOffset(i);
      int length = all.statementLength(i);
      Planned planned =
          all.isPrepared(i)
              ? planOf(statements.find(all.body(), offset, length))
              : plan(all.body(), offset, length, keyspace(all.options(), keyspace));
      if (!(planned.plan() instanceof WritePlan plan)) {
        throw CqlException.invalid(
            "Invalid statement in batch: send anything but an INSERT, UPDATE or DELETE by itself");
      }
      statements.guard().check(planned, login(), scope);
      checkValueCount(planned, all.valueCount(i));
      members.add(new BatchPlan.Member(plan, all.firstValue(i)));
    }
    scope.begin(all.options(), shard.scheduler().epochMicros());
    Statement.Batch.Kind kind = Statement.Batch.Kind.valueOf(all.kind().name());
    writer().run(new BatchPlan(kind, members, Parameter.ABSENT, Parameter.ABSENT));
  }

  private static void checkValueCount(Planned planned, int count) {
    if (count != planned.markers().size()) {
      throw CqlException.invalid(
          "Invalid amount of bind variables: send %d values, one for each marker, not %d"
              .formatted(planned.markers().size(), count));
    }
  }

  private static @Nullable String keyspace(QueryOptions options, @Nullable String ofConnection) {
    return options.keyspace() == null ? ofConnection : options.keyspace();
  }

  private Reader reader() {
    if (reader == null) {
      reader = new Reader(this, shard);
    }
    return reader;
  }

  private Writer writer() {
    if (writer == null) {
      writer = new Writer(this, shard, statements.mutationBuilder());
    }
    return writer;
  }

  @Override
  public final Scope scope() {
    return scope;
  }

  @Override
  public final WireWriter reply() {
    return reply;
  }

  /** Before version 5 nothing says which columns a client has, so in doubt they are sent. */
  @Override
  public final int beginRows(ResultMetadata columns) {
    ResultMetadata.Form form =
        clientMayBeStale && version < 5 ? ResultMetadata.Form.FULL : request.metadataForm(columns);
    return Results.beginRows(reply, version, columns, form);
  }

  @Override
  public Conditional conditional(byte[] partitionKey) {
    return forwarding(partitionKey, null);
  }

  /** The origin is null unless the request came from another node. */
  final Forwarding forwarding(byte[] partitionKey, @Nullable String origin) {
    return new Forwarding(
        scope.options().serialConsistency(),
        origin,
        dataCenter -> {
          Source source = Objects.requireNonNull(source());
          var texts = statements.textsOf(source.opcode(), request, batch);
          return new ForwardedRequest(
              version, stream, source, partitionKey, login(), dataCenter, texts);
        });
  }

  @Override
  public final void relay(byte[] envelope) {
    stopCountingReply(); // The work is done, so it must not run again.
    reply.clear();
    reply.writeRaw(envelope);
    replied(Envelope.opcode(envelope, 0) == Opcode.ERROR.code());
  }

  @Override
  public final void succeed() {
    Envelope.end(reply, 0);
    replied(false);
  }

  @Override
  public final void succeed(List<String> warnings) {
    Envelope.end(reply, 0);
    if (!warnings.isEmpty()) {
      stopCountingReply(); // The work is done, so it must not run again.
      Envelope.addWarnings(reply, 0, warnings);
    }
    replied(false);
  }

  @Override
  public final void fail(RuntimeException cause) {
    reply.reset(KEPT_BYTES);
    if (cause instanceof NoRoom) {
      deferred();
      return;
    }
    stopCountingReply(); // An error cannot wait, and its message is cut to fit.
    Replies.error(reply, version, stream, cause instanceof CqlException error ? error : bug(cause));
    replied(true);
  }

  private static CqlException bug(RuntimeException cause) {
    LoggerFactory.getLogger(Execution.class).error("A request failed unexpectedly", cause);
    return CqlException.server(cause.toString());
  }

  public final RequestKind kind() {
    return kind;
  }

  /** Adds to a reply that is complete, and so cannot wait for room. */
  public final void addTracingId(UUID id) {
    stopCountingReply();
    Envelope.addTracingId(reply, 0, id);
  }

  /** Lets go of the body, the plan and a large reply. */
  protected final void forgetLarge() {
    reply.reset(KEPT_BYTES);
    request.options().clear();
    if (batch != null) {
      batch.options().clear();
      batch = null;
    }
    if (reader != null) {
      reader.forget();
    }
    scope.forget();
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
    if (writer != null) {
      writer.close();
    }
  }
}
