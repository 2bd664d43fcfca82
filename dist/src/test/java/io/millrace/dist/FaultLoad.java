package io.millrace.dist;

import static io.millrace.dist.Steps.say;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.millrace.dist.RegisterHistory.Kind;
import io.millrace.dist.RegisterHistory.Operation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A steady load that keeps its history. At each tick two proposals and a SERIAL read race for one
 * register, and rows are inserted, read and deleted at QUORUM, as are {@link Items}. No tick waits
 * for an earlier one.
 */
final class FaultLoad implements AutoCloseable {
  static final int REGISTERS = 8;

  /** The driver's default. */
  static final Duration USUAL_TIMEOUT = Duration.ofSeconds(2);

  private static final int ROWS_IN_PARTITION = 16;
  private static final int TICKS_PER_ITEM = 3;

  /** A request that ended in an error. */
  record Failure(boolean transaction, long startNs, DriverException error) {}

  private final CqlSession session;
  private final Random random;
  private final ConsistencyLevel serialLevel;
  private final String rowTable;
  private final PreparedStatement propose;
  private final PreparedStatement readRegister;
  private final PreparedStatement insert;
  private final PreparedStatement delete;
  private final PreparedStatement readRow;
  private final List<RegisterHistory> registers =
      Stream.generate(RegisterHistory::new).limit(REGISTERS).toList();
  private final AtomicLongArray lastSeen = new AtomicLongArray(REGISTERS);
  private final RowHistory rows = new RowHistory();
  private final Items items;
  private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
  private final Queue<RuntimeException> surprises = new ConcurrentLinkedQueue<>();
  private final Map<Thread, CompletableFuture<Void>> inFlight = new ConcurrentHashMap<>();
  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private volatile Duration timeout = USUAL_TIMEOUT;
  private long ticks;

  /** Creates the keyspace. Requests have the session's levels. */
  FaultLoad(CqlSession session, long seed, String keyspace, String replication) {
    this.session = session;
    random = new Random(seed);
    serialLevel =
        DefaultConsistencyLevel.valueOf(
            session
                .getContext()
                .getConfig()
                .getDefaultProfile()
                .getString(DefaultDriverOption.REQUEST_SERIAL_CONSISTENCY));
    rowTable = keyspace + ".rows";
    String registerTable = keyspace + ".registers";
    session.execute("CREATE KEYSPACE " + keyspace + " WITH replication = " + replication);
    session.execute("CREATE TABLE " + registerTable + " (k int PRIMARY KEY, v bigint)");
    session.execute("CREATE TABLE " + rowTable + " (k bigint, n bigint, PRIMARY KEY (k, n))");
    items = new Items(keyspace, seed);
    items.create(session);
    propose = session.prepare("UPDATE " + registerTable + " SET v = ? WHERE k = ? IF v = ?");
    readRegister = session.prepare("SELECT v FROM " + registerTable + " WHERE k = ?");
    insert = session.prepare("INSERT INTO " + rowTable + " (k, n) VALUES (?, ?)");
    delete = session.prepare("DELETE FROM " + rowTable + " WHERE k = ? AND n = ?");
    readRow = session.prepare("SELECT n FROM " + rowTable + " WHERE k = ? AND n = ?");
  }

  static String simple(int factor) {
    return "{'class': 'SimpleStrategy', 'replication_factor': " + factor + "}";
  }

  /**
   * A tick is left out while too many requests are in flight. The further ones are sent at each
   * tick too. Any but a driver's error is a violation.
   */
  void start(Duration tick, int maxInFlight, Runnable... further) {
    Runnable all =
        () -> {
          if (inFlight.size() <= maxInFlight) {
            tick();
            Stream.of(further).forEach(request -> send(false, request));
          }
        };
    var _ = ticker.scheduleWithFixedDelay(all, 0, tick.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void tick() {
    int register = (int) (ticks++ % REGISTERS);
    for (long number : new long[] {2 * ticks - 1, 2 * ticks}) {
      send(true, () -> propose(register, number));
      send(false, () -> rows.insert(number, () -> onRow(insert, number)));
    }
    send(true, () -> read(register, null));
    long read = RowHistory.earlierRow(2 * ticks, random);
    send(false, () -> rows.read(read, () -> onRow(readRow, read).one() != null));
    long deleted = RowHistory.earlierRow(2 * ticks, random);
    send(false, () -> rows.delete(deleted, () -> onRow(delete, deleted)));
    if (ticks % TICKS_PER_ITEM == 0) {
      items.nextRequests(this::execute).forEach(request -> send(false, request));
    }
  }

  private void send(boolean transaction, Runnable request) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Thread thread =
        Thread.ofVirtual()
            .unstarted(
                () -> {
                  long startNs = System.nanoTime();
                  try {
                    request.run();
                  } catch (DriverException e) {
                    failures.add(new Failure(transaction, startNs, e));
                  } catch (RuntimeException e) {
                    surprises.add(e);
                  } finally {
                    inFlight.remove(Thread.currentThread());
                    ended.complete(null);
                  }
                });
    inFlight.put(thread, ended);
    thread.start();
  }

  private AsyncResultSet onRow(PreparedStatement statement, long row) {
    return execute(statement.bind(row / ROWS_IN_PARTITION, row));
  }

  /** The blocking call would throw a copy of the error, which no longer names the coordinator. */
  private AsyncResultSet execute(Statement<?> statement) {
    try {
      return session.executeAsync(statement.setTimeout(timeout)).toCompletableFuture().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof DriverException error ? error : e;
    }
  }

  private void propose(int register, long value) {
    long expected = lastSeen.get(register);
    long startNs = System.nanoTime();
    try {
      Long condition = expected == RegisterHistory.INITIAL ? null : expected;
      Row result = execute(propose.bind(value, register, condition)).one();
      boolean applied = result.getBoolean("[applied]");
      Kind kind = applied ? Kind.APPLIED : Kind.DECLINED;
      note(register, kind, expected, applied ? value : valueOf(result), startNs);
    } catch (DriverException e) {
      boolean refused =
          e instanceof UnavailableException
              || e instanceof OverloadedException
              || e instanceof NoNodeAvailableException;
      Kind kind = refused ? Kind.REFUSED : Kind.UNKNOWN;
      registers.get(register).add(new Operation(kind, expected, value, startNs, System.nanoTime()));
      throw e;
    }
  }

  /** With no coordinator, the driver chooses. */
  private void read(int register, Node coordinator) {
    BoundStatement read = readRegister.bind(register).setConsistencyLevel(serialLevel);
    long startNs = System.nanoTime();
    long value = valueOf(execute(read.setNode(coordinator)).one());
    note(register, Kind.READ, value, value, startNs);
  }

  private static long valueOf(Row row) {
    return row == null || !row.getColumnDefinitions().contains("v") || row.isNull("v")
        ? RegisterHistory.INITIAL
        : row.getLong("v");
  }

  private void note(int register, Kind kind, long expected, long value, long startNs) {
    registers.get(register).add(new Operation(kind, expected, value, startNs, System.nanoTime()));
    lastSeen.set(register, value);
  }

  /** Throws unless every node reaches all the others, and can read every register. */
  void probe() {
    for (Node node : session.getMetadata().getNodes().values()) {
      execute(readRow.bind(0L, 0L).setConsistencyLevel(ConsistencyLevel.ALL).setNode(node));
      for (int register = 0; register < REGISTERS; register++) {
        read(register, node);
      }
    }
  }

  /** Whether this node, as a coordinator, knows that some replica is down. */
  boolean missesAReplica(InetAddress coordinator) {
    Node node =
        session.getMetadata().getNodes().values().stream()
            .filter(each -> isAt(each, coordinator))
            .findAny()
            .orElseThrow();
    try {
      execute(readRow.bind(0L, 0L).setConsistencyLevel(ConsistencyLevel.ALL).setNode(node));
      return false;
    } catch (AllNodesFailedException e) {
      return e.getAllErrors().values().stream()
          .flatMap(List::stream)
          .anyMatch(UnavailableException.class::isInstance);
    } catch (DriverException e) {
      return e instanceof UnavailableException;
    }
  }

  static boolean isAt(Node node, InetAddress address) {
    return node.getEndPoint().resolve() instanceof InetSocketAddress socket
        && socket.getAddress().equals(address);
  }

  /** Compares the whole table with what was acknowledged. Close the load first. */
  void scanRows() {
    Set<Long> found = new HashSet<>();
    session.execute("SELECT n FROM " + rowTable).forEach(row -> found.add(row.getLong("n")));
    rows.scanned(found);
  }

  /** Waits until every register has applied more proposals, and more rows have been written. */
  void awaitProgress() throws InterruptedException {
    long startNs = System.nanoTime();
    int promises = rows.promises();
    Steps.eventually(
        () -> {
          assertThat(rows.promises()).isGreaterThan(promises + 50);
          for (RegisterHistory register : registers) {
            assertThat(register.operations())
                .anyMatch(done -> done.kind() == Kind.APPLIED && done.startNs() > startNs);
          }
        });
  }

  void report() {
    say("Rows that must be there, or must not: %d".formatted(rows.promises()));
    say("The same with indexes and views: %d".formatted(items.history().promises()));
    say(
        "Operations on registers: %s"
            .formatted(
                registers.stream()
                    .flatMap(register -> register.operations().stream())
                    .collect(groupingBy(Operation::kind, TreeMap::new, counting()))));
    say(
        "Errors: %s"
            .formatted(
                failures.stream()
                    .map(failure -> failure.error().getClass().getSimpleName())
                    .collect(groupingBy(name -> name, TreeMap::new, counting()))));
    List<String> violations = violations();
    say("Violations: %d".formatted(violations.size()));
    violations.stream().limit(10).forEach(Steps::say);
  }

  void setTimeout(Duration timeout) {
    this.timeout = timeout;
  }

  /** Waits for the requests that have been sent so far. */
  void awaitSent() {
    List.copyOf(inFlight.values()).forEach(CompletableFuture::join);
  }

  List<RegisterHistory> registers() {
    return registers;
  }

  RowHistory rows() {
    return rows;
  }

  Items items() {
    return items;
  }

  List<Failure> failures() {
    return List.copyOf(failures);
  }

  List<String> violations() {
    return Stream.of(
            surprises.stream().map(RuntimeException::toString),
            rows.violations().stream(),
            items.history().violations().stream().map(each -> each + ", among the items"),
            registers.stream().flatMap(register -> register.violation().stream()))
        .flatMap(Function.identity())
        .toList();
  }

  @Override
  public void close() {
    ticker.close();
    awaitSent();
  }
}
