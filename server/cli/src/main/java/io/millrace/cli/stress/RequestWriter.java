package io.millrace.cli.stress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.stress.Profile.Step;
import io.millrace.protocol.cql.Term;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.wire.Envelope;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.QueryOptions;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.replica.PartitionKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Encodes the requests of one step as EXECUTE, QUERY or BATCH. For one thread. */
final class RequestWriter {

  /** Markers, and the strings, names and comments whose insides only look like them. */
  private static final Pattern MARKER =
      Pattern.compile(
          "'[^']*'|\"[^\"]*\"|\\$\\$.*?\\$\\$|(?:--|//)[^\\n]*|/\\*.*?\\*/"
              + "|(?<plain>\\?)|:\\s*(?:(?<name>[a-zA-Z]\\w*)|\"(?<quoted>(?:[^\"]|\"\")*)\")",
          Pattern.DOTALL);

  private final Step step;
  private final Population population;
  private final RequestOptions options;
  private final Reply.Prepared prepared;
  private final int version;
  private final boolean routed;
  private final Binding[] bindings;
  private final byte[][] textBetweenMarkers;
  private final boolean read;
  private final LiteralWriter literals = new LiteralWriter();
  private final WireWriter value = new WireWriter();
  private final Request member = new Request();
  private final WireWriter key = new WireWriter();

  RequestWriter(Step step, Workload workload) {
    this.step = step;
    population = workload.profile.population();
    options = workload.options;
    prepared = workload.prepared(step);
    version = workload.client.version;
    routed = workload.client.shardAware && prepared.keyMarkers.length > 0;
    bindings = Binding.of(step, workload);
    textBetweenMarkers = options.unprepared ? split(step.cql()) : new byte[0][];
    read = step.isRead();
  }

  static void writeFlags(int version, int flags, WireWriter out) {
    if (version >= 5) {
      out.writeInt(flags);
    } else {
      out.writeByte(flags);
    }
  }

  int markers() {
    return bindings.length;
  }

  /** A marker's value, until the next call. */
  WireWriter value(int marker, Request request) {
    value.clear();
    bindings[marker].source().write(request.partition, request.row, request.chance, value);
    return value;
  }

  /** Whether its requests should go to the shard of their {@link #token}. */
  boolean isRouted() {
    return routed;
  }

  /** Of the request's partition, or of the first in a batch. */
  long token(Request request) {
    key.clear();
    for (int marker : prepared.keyMarkers) {
      WireWriter part = value(marker, request);
      PartitionKeys.append(prepared.keyMarkers.length > 1, part.array(), 0, part.length(), key);
    }
    return Murmur3.token(key.array(), 0, key.length());
  }

  /** Appends the request for the page after {@code previous}, or for the first. */
  void write(Request request, @Nullable Reply previous, WireWriter out) {
    int start;
    if (step.batch() > 0) {
      start = Connection.begin(out, version, request.stream, Opcode.BATCH);
      writeBatch(request, out);
    } else {
      start =
          Connection.begin(
              out, version, request.stream, options.unprepared ? Opcode.QUERY : Opcode.EXECUTE);
      writeSingle(request, previous, out);
    }
    if (!read) {
      out.writeShort(options.serialConsistency.code());
    }
    Envelope.end(out, start);
  }

  int batchSize(Request request) {
    boolean overRows = step.batchOver() == Profile.BatchOver.ROWS;
    // A row written twice in a batch would hold its lists twice, as both writes have one timestamp.
    long distinct = overRows ? population.rowsOf(request.partition) : population.partitions();
    Profile.Target unbounded = overRows ? Profile.Target.NEW_ROW : Profile.Target.NEW_PARTITION;
    return step.target() == unbounded ? step.batch() : Math.clamp(distinct, 1, step.batch());
  }

  /** What one statement of a batch is about, until the next call. */
  Request member(Request batch, int index) {
    boolean overRows = step.batchOver() == Profile.BatchOver.ROWS;
    member.partition = population.partitionAfter(batch.partition, overRows ? 0 : index);
    member.row =
        overRows
            ? population.rowAfter(member.partition, batch.row, index)
            : step.target() == Profile.Target.NEW_ROW
                ? batch.row
                : batch.row % population.rowsOf(member.partition);
    member.chance = batch.chance + index * Hash.STEP;
    return member;
  }

  private void writeSingle(Request request, @Nullable Reply previous, WireWriter out) {
    writeStatement(request, out);
    if (version >= 5 && !options.unprepared) {
      out.writeShortBytes(prepared.resultMetadataId);
    }
    out.writeShort(options.consistency.code());
    int flags =
        read
            ? QueryOptions.PAGE_SIZE | (previous == null ? 0 : QueryOptions.PAGING_STATE)
            : QueryOptions.SERIAL_CONSISTENCY;
    if (options.unprepared) {
      writeFlags(version, flags, out);
    } else {
      writeFlags(
          version, flags | QueryOptions.VALUES | (read ? QueryOptions.SKIP_METADATA : 0), out);
      writeValues(request, out);
    }
    if (read) {
      out.writeInt(step.pageSize());
    }
    if (previous != null) {
      out.writeBytes(previous.body.array(), previous.pagingStateAt, previous.pagingStateLength);
    }
  }

  private void writeBatch(Request request, WireWriter out) {
    out.writeByte(
        switch (step.batchType()) {
          case LOGGED -> 0;
          case UNLOGGED -> 1;
          case COUNTER -> 2;
        });
    int count = batchSize(request);
    out.writeShort(count);
    for (int i = 0; i < count; i++) {
      Request part = member(request, i);
      out.writeByte(options.unprepared ? 0 : 1);
      writeStatement(part, out);
      if (options.unprepared) {
        out.writeShort(0);
      } else {
        writeValues(part, out);
      }
    }
    out.writeShort(options.consistency.code());
    writeFlags(version, QueryOptions.SERIAL_CONSISTENCY, out);
  }

  private void writeStatement(Request request, WireWriter out) {
    if (!options.unprepared) {
      out.writeShortBytes(prepared.id);
      return;
    }
    int start = out.beginBytes();
    for (int i = 0; i < bindings.length; i++) {
      out.writeRaw(textBetweenMarkers[i]);
      WireWriter bytes = value(i, request);
      int literal = out.length();
      literals.write(bindings[i].type(), bytes.array(), 0, bytes.length(), out);
      if (bindings[i].isInList()) {
        out.array()[literal] = '(';
        out.array()[out.length() - 1] = ')';
      }
    }
    out.writeRaw(textBetweenMarkers[bindings.length]);
    out.endBytes(start);
  }

  private void writeValues(Request request, WireWriter out) {
    out.writeShort(bindings.length);
    for (Binding binding : bindings) {
      int start = out.beginBytes();
      binding.source().write(request.partition, request.row, request.chance, out);
      out.endBytes(start);
    }
  }

  private static byte[][] split(Profile.Cql cql) {
    List<byte[]> pieces = new ArrayList<>();
    Matcher found = MARKER.matcher(cql.text());
    int from = 0;
    for (Term.Marker marker : cql.parsed().markers()) {
      do {
        if (!found.find()) {
          throw new StressException(
              "cannot find the marker " + marker + " to put a value in its place");
        }
      } while (!is(marker, found));
      // A space keeps a value from joining the word or sign before it.
      String before = cql.text().substring(from, found.start());
      pieces.add(
          (before.endsWith(" ") || before.endsWith("(") ? before : before + " ").getBytes(UTF_8));
      from = found.end();
    }
    pieces.add(cql.text().substring(from).getBytes(UTF_8));
    return pieces.toArray(byte[][]::new);
  }

  private static boolean is(Term.Marker marker, Matcher found) {
    String name = marker.name();
    return name == null
        ? found.group("plain") != null
        : name.equalsIgnoreCase(found.group("name"))
            || name.replace("\"", "\"\"").equals(found.group("quoted"));
  }
}
