package io.millrace.query;

import io.millrace.catalog.Catalog;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.ParsedStatement;
import io.millrace.protocol.cql.Parser;
import io.millrace.protocol.cql.RoleStatement;
import io.millrace.protocol.wire.BatchRequest;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.StatementRequest;
import io.millrace.query.expression.UniqueTime;
import io.millrace.query.run.ShardContext;
import io.millrace.query.select.SelectPlan;
import io.millrace.query.write.MutationBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One shard's way from a statement's text or id to its plan. Only that shard's thread may call. */
public final class Statements {
  /** Roughly the heap that a syntax tree and its plan take for each token. */
  private static final int TOKEN_BYTES = 128;

  private static final int RECENT = 256;

  /** A prepared statement, planned against this shard's catalog. */
  record Prepared(StatementId id, Planned planned, boolean resultChanged) {}

  private final ShardContext shard;
  private final PreparedTexts texts;
  private final UniqueTime uniqueTime;
  private final String dataCenter;
  private final MutationBuilder mutationBuilder;
  private final Parser parser;
  private final Guard guard;
  private final long maxRoomBytes;
  private final Long2ObjectHashMap<Prepared> plans = new Long2ObjectHashMap<>();

  /** By an id's bits, the plan last found: every request looks one up, twice. */
  private final @Nullable Prepared[] recent = new Prepared[RECENT];

  private final Templates templates =
      new Templates((text, keyspace) -> plan(text, 0, text.length, keyspace));

  private long planBytes;

  /** {@code maxRoomBytes} is the most that one request may hold. */
  public Statements(
      ShardContext shard,
      PreparedTexts texts,
      UniqueTime uniqueTime,
      String dataCenter,
      long maxRoomBytes) {
    this.maxRoomBytes = maxRoomBytes;
    this.parser = new Parser((int) (maxRoomBytes / TOKEN_BYTES));
    this.shard = shard;
    this.guard = new Guard(shard);
    this.texts = texts;
    this.uniqueTime = uniqueTime;
    this.dataCenter = dataCenter;
    this.mutationBuilder =
        new MutationBuilder(shard.workspace(), shard.coordinator().replica()::checkSize);
  }

  public void setCatalog(Catalog catalog) {
    shard.setCatalog(catalog);
    guard.forget();
    templates.forget();
    forgetPlans();
  }

  public Guard guard() {
    return guard;
  }

  /** For others on this shard too, between statements. */
  public Parser parser() {
    return parser;
  }

  /** The text that the id at an offset stands for, if this node still has it. */
  public PreparedTexts.@Nullable Text preparedText(byte[] bytes, int offset) {
    return texts.get(StatementId.read(bytes, offset));
  }

  public boolean hasRole(String name) {
    return shard.catalog().roles().role(name) != null;
  }

  public ShardContext shard() {
    return shard;
  }

  long maxRoomBytes() {
    return maxRoomBytes;
  }

  UniqueTime uniqueTime() {
    return uniqueTime;
  }

  Templates templates() {
    return templates;
  }

  MutationBuilder mutationBuilder() {
    return mutationBuilder;
  }

  Planned plan(byte[] text, int offset, int length, @Nullable String keyspace) {
    ParsedStatement parsed = parser.parse(text, offset, length);
    return Planner.plan(
        parsed, keyspace, shard.catalog(), dataCenter, (long) TOKEN_BYTES * parser.tokenCount());
  }

  Prepared prepare(byte[] text, @Nullable String currentKeyspace) {
    Planned planned = plan(text, 0, text.length, currentKeyspace);
    if (planned.plan() instanceof SlowPlan(RoleStatement roles, String _)
        && roles.password() != null) {
      throw CqlException.invalid(
          "A statement with a password cannot be prepared, as its text would be kept; run it"
              + " directly");
    }
    String keyspace = planned.usesKeyspace() ? currentKeyspace : null;
    StatementId id = StatementId.of(keyspace, text);
    return keep(id, planned, texts.put(id, text, keyspace, planned));
  }

  /** A guess, from the body of an EXECUTE, at whether it reads. */
  public boolean isQuery(byte[] body, int offset, int length) {
    Prepared found =
        length < Short.BYTES + StatementId.BYTES
            ? null
            : planned(BigEndian.getLong(body, offset + Short.BYTES));
    return found != null && found.planned.plan() instanceof SelectPlan;
  }

  /** The statement with this id, or else an error that makes the client prepare it again. */
  Prepared find(byte[] bytes, int offset, int length) {
    Prepared found = null;
    if (length == StatementId.BYTES) {
      found = planned(BigEndian.getLong(bytes, offset));
      if (found == null || found.id.low() != BigEndian.getLong(bytes, offset + Long.BYTES)) {
        found = planAgain(StatementId.read(bytes, offset));
      }
    }
    if (found == null) {
      throw CqlException.unprepared(Arrays.copyOfRange(bytes, offset, offset + length));
    }
    return found;
  }

  private @Nullable Prepared planned(long idHigh) {
    Prepared found = recent[slot(idHigh)];
    if (found == null || found.id.high() != idHigh) {
      found = plans.get(idHigh);
      recent[slot(idHigh)] = found;
    }
    return found;
  }

  private static int slot(long idHigh) {
    return (int) idHigh & (RECENT - 1);
  }

  /** The prepared statements that a decoded request names, for a node that may not know them. */
  List<ForwardedRequest.Text> textsOf(
      Opcode opcode, StatementRequest single, @Nullable BatchRequest batch) {
    Set<StatementId> ids = new LinkedHashSet<>();
    if (opcode == Opcode.EXECUTE) {
      ids.add(StatementId.read(single.body(), single.statementOffset()));
    }
    for (int i = 0; opcode == Opcode.BATCH && batch != null && i < batch.size(); i++) {
      if (batch.isPrepared(i)) {
        ids.add(StatementId.read(batch.body(), batch.statementOffset(i)));
      }
    }
    List<ForwardedRequest.Text> found = new ArrayList<>(ids.size());
    for (StatementId id : ids) {
      PreparedTexts.Text text = texts.get(id);
      if (text == null) {
        throw CqlException.unprepared(id.toBytes());
      }
      found.add(new ForwardedRequest.Text(id.toBytes(), text.keyspace(), text.bytes()));
    }
    return found;
  }

  /** Prepares another node's statement, unless this shard has its plan. */
  void learn(ForwardedRequest.Text text) {
    try {
      if (!plans.containsKey(BigEndian.getLong(text.id(), 0))) {
        prepare(text.bytes(), text.keyspace());
      }
    } catch (CqlException e) {
      // The request fails as unprepared, and preparing it again tells the client why.
    }
  }

  /** Gives null if the schema has changed what clients must know of the statement. */
  private @Nullable Prepared planAgain(StatementId id) {
    PreparedTexts.Text text = texts.get(id);
    if (text == null) {
      return null;
    }
    try {
      Planned planned = plan(text.bytes(), 0, text.bytes().length, text.keyspace());
      boolean same =
          planned.markers().equals(text.markers())
              && planned.plan().result().columns().equals(text.result());
      return same ? keep(id, planned, text) : null;
    } catch (CqlException e) {
      return null; // Preparing it again tells the client why.
    }
  }

  private Prepared keep(StatementId id, Planned planned, PreparedTexts.Text text) {
    // The syntax tree is gone by now.
    long weight = text.weight() + text.bytes().length + planned.heapBytes() / 2;
    if (planBytes + weight > texts.maxBytes()) {
      forgetPlans();
    }
    Prepared prepared = new Prepared(id, planned, text.resultChanged());
    planBytes += plans.put(id.high(), prepared) == null ? weight : 0;
    recent[slot(id.high())] = null;
    return prepared;
  }

  private void forgetPlans() {
    plans.clear();
    Arrays.fill(recent, null);
    planBytes = 0;
  }
}
