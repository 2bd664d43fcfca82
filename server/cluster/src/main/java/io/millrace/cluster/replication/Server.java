package io.millrace.cluster.replication;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.lane.DataVerb;
import io.millrace.cluster.lane.Message;
import io.millrace.cluster.lane.Status;
import io.millrace.protocol.CqlException;
import io.millrace.stages.Memory;
import java.util.ArrayDeque;

/**
 * Runs the requests of coordinators on this node's stores. What it counts against its bounds waits
 * for nothing but those stores, so a full server always makes room again by itself.
 */
final class Server implements AutoCloseable {
  private static final int MAX_JOBS = 8192;

  /** With this many waiting for a store, no more are taken from the wires. */
  private static final int MAX_WAITING = 256;

  final Pool<WriteJob> writeJobs;
  final Pool<FetchJob> fetchJobs;

  private final Site site;
  private final Backlog backlog;
  private final Forwarded forwarded;

  /** Reads wait apart, so that they pass writes which a flush holds back. */
  private final ArrayDeque<Job> waitingReads = new ArrayDeque<>();

  private final ArrayDeque<Job> waitingWrites = new ArrayDeque<>();
  private int jobs;
  private long jobBytes;

  /** What the logged batches of coordinators take. */
  long heldBytes;

  Server(Site site, Backlog backlog, Forwarded forwarded) {
    this.site = site;
    this.backlog = backlog;
    this.forwarded = forwarded;
    writeJobs = new Pool<>(() -> new WriteJob(site, this));
    fetchJobs = new Pool<>(() -> new FetchJob(site, this));
    site.scheduler.addPoller(() -> startWaiting(waitingReads) + startWaiting(waitingWrites));
  }

  boolean hasRoom() {
    return jobs < MAX_JOBS
        && jobBytes < site.settings.partBytes()
        && waitingReads.size() + waitingWrites.size() < MAX_WAITING;
  }

  void serve(Session session, long message, int messageLength) {
    int id = Message.id(message);
    long version = Message.catalogVersion(message);
    long body = message + Message.REQUEST_HEADER;
    int length = messageLength - Message.REQUEST_HEADER;
    DataVerb verb = Message.verb(message);
    if (verb == null) {
      session.fail(id, CqlException.unsupported("A request of a newer node"));
      return;
    }
    switch (verb) {
      case WRITE -> add(writeJobs.take().of(body, length), session, id, version, waitingWrites);
      case FETCH -> add(fetchJobs.take().of(body, length), session, id, version, waitingReads);
      case COUNT ->
          add(
              site.own(new CountJob(site, this, body, length)),
              session,
              id,
              version,
              waitingWrites);
      case HOLD -> hold(session, id, body, length);
      case RELEASE -> {
        HeldBatch batch = session.batches().get(Memory.getLong(body));
        if (batch != null) {
          batch.release();
        }
        session.answer(id, Status.OK);
      }
      case FORWARD -> forward(session, id, version, Memory.toArray(body, length));
    }
  }

  private void add(Job job, Session session, int id, long version, ArrayDeque<Job> waiting) {
    job.from(session, id, version);
    jobs++;
    jobBytes += job.bytes;
    if (!waiting.isEmpty() || !job.start()) {
      waiting.add(job);
    }
  }

  private int startWaiting(ArrayDeque<Job> waiting) {
    int count = 0;
    for (; !waiting.isEmpty() && waiting.element().start(); count++) {
      waiting.remove();
    }
    return count;
  }

  void finished(Job job) {
    jobs--;
    jobBytes -= job.bytes;
  }

  /** Held batches wait for their coordinators, so one too many is refused and not made to wait. */
  private void hold(Session session, int id, long body, int length) {
    if (heldBytes > site.settings.partBytes()) {
      session.fail(id, CqlException.overloaded("Too many logged batches are unfinished"));
    } else {
      site.own(new HeldBatch(site, this, backlog, session, id, body, length)).ring();
    }
  }

  /** Likewise for forwarded statements, which may wait for other nodes. */
  private void forward(Session session, int id, long version, byte[] request) {
    Catalog catalog = site.routes().catalog();
    if (site.isOutdated(version) || version > catalog.version()) {
      site.counters.fenced++;
      session.answer(id, Status.STALE);
    } else if (!forwarded.run(
        request,
        reply -> session.answer(id, reply.length == 0 ? Status.STALE : Status.OK, reply))) {
      session.fail(id, CqlException.overloaded("Too many forwarded statements are in progress"));
    }
  }

  @Override
  public void close() {
    writeJobs.close();
    fetchJobs.close();
  }
}
