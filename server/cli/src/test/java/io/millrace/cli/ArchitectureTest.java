package io.millrace.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module and threading rules. They are checked here because this module sees all others. */
class ArchitectureTest {
  private static final String MODULES =
      "stages protocol storage catalog replica cluster query node cli";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.matches(Pattern.compile(".*/target/(.*/)?test.*")))
          .importPackages(Stream.of(MODULES.split(" ")).map(m -> "io.millrace." + m).toList());

  /** The code that has ordinary threads to itself. All the rest may run on a shard. */
  private static final String OFF_SHARD =
      "cli..*|node.(admin|auth|config)..*|node.(Node|ClientPort|Gate|DataDirectory|DataPlane|SlowPaths)"
          + "|node.(SlowServices|Maintenance)"
          + "|cluster.capture.(CaptureLogs?|CaptureSink|Definitions)|node.(streams..*|audit.AuditLog)"
          + "|cluster.(membership|transaction|raft)..*|cluster.peer.(Handlers|PeerCalls)"
          + "|node.(CatalogChanges|Listener|Membership|FirstStart|NodeRepairHost)|cluster.repair.[A-Z].*"
          + "|cluster.journal.(Bounds|DurableFiles|Journal|Scribe|Segment.*)"
          + "|node.(views..*|NodeViewHost)|cluster.view..*"
          + "|node.snapshot..*|node.(SlowPaths|NodeBackup)Host|cluster.tls..*"
          + "|stages.StallDetector|node.observe.(Inspector|HotPartitionFinder|NodeInfo|LiveReport)"
          + "|replica.index.(Indexe[rs]|LiveIndex|TableWalk|LargeColumn|lucene.(Segments|Budgeted.*|Mappings))|node.IndexSearches"
          + "|cluster.hints..*|catalog.FileCatalogLog|storage.engine.OfflineCheck|storage.disk.(Helpers|Reaper|DurablePaths)";

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          stages,   protocol storage catalog replica cluster query node cli
          protocol, stages storage catalog replica cluster query node cli
          storage,  protocol catalog replica cluster query node cli
          catalog,  replica cluster query node cli
          replica,  cluster query node cli
          cluster,  query node cli
          query,    node cli
          node,     cli
          """)
  void aModuleKnowsOnlyThoseBeforeIt(String module, String unknown) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(module))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(unknown))
        .check(PRODUCT);
  }

  @Test
  void socketsStayAtTheEdge() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("protocol storage catalog replica query"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching("io.netty.(bootstrap|channel.socket)\\..*|java\\..*Socket(Channel)?")
        .check(PRODUCT);
  }

  @Test
  void thereIsNoStaticState() {
    fields().that().areStatic().should().beFinal().check(PRODUCT);
    fields()
        .that()
        .areStatic()
        .should()
        .notHaveRawType(
            describe(
                "made to change",
                type -> type.getName().matches("java.util.concurrent\\..*|.*ThreadLocal|.*Random")))
        .check(PRODUCT);
  }

  @Test
  void shardsDoNotWait() {
    // These two wait only as they are opened or closed, by the node's own thread.
    forbidOnShards(
        "java.lang.Thread.(sleep|join)|java.lang.Object.wait|java.util.concurrent.locks\\..*"
            + "|.*Future.(get|join|await.*|sync.*)|.*(Latch|Semaphore|BlockingQueue)\\..*",
        "stages.Loop",
        "storage.disk.UringDisk");
    // A stock's lock is held for one search of a short list, and only for blocks of over 16 KiB.
    noMethods()
        .that()
        .areDeclaredInClassesThat(onShard("stages.Stock"))
        .should()
        .haveModifier(JavaModifier.SYNCHRONIZED)
        .check(PRODUCT);
  }

  @Test
  void shardsReachFilesOnlyThroughTheirDisk() {
    forbidOnShards(
        "java.nio.file.Files\\..*|.*(FileChannel|RandomAccessFile|File.*Stream)\\..*",
        "storage.disk.(SystemDisk|ThreadFile)");
  }

  @Test
  void shardsStartNoThreads() {
    forbidOnShards(
        "java.lang.Thread.(<init>|of.*|start.*)|.*(Executors|PoolExecutor)\\..*", "stages.Loop");
  }

  @Test
  void shardsTellTheTimeByTheirClock() {
    // TimeText reads the literal 'now'.
    forbidOnShards(
        "java.lang.System.(nanoTime|currentTimeMillis)|java.time\\..*\\.now",
        "stages.Clock",
        "protocol.types.TimeText");
  }

  @Test
  void onlyTheCommandLineOwnsTheProcess() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages("cli"))
        .should()
        .accessTargetWhere(
            member("java.lang.(System|Runtime).(out|err|exit|halt|getenv|setProperty)"))
        .check(PRODUCT);
  }

  private static void forbidOnShards(String members, String... exceptions) {
    noClasses()
        .that(onShard(exceptions))
        .should()
        .accessTargetWhere(member(members))
        .check(PRODUCT);
  }

  private static DescribedPredicate<JavaClass> onShard(String... exceptions) {
    Pattern others =
        Pattern.compile(
            "io.millrace.(%s|%s)(\\$.*)?".formatted(OFF_SHARD, String.join("|", exceptions)));
    return describe("may run on a shard", type -> !others.matcher(type.getName()).matches());
  }

  private static DescribedPredicate<JavaAccess<?>> member(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return describe(
        "it matches " + regex,
        access ->
            pattern.matcher(access.getTargetOwner().getName() + "." + access.getName()).matches());
  }

  private static String[] packages(String modules) {
    return Stream.of(modules.split(" ")).map(m -> "io.millrace." + m + "..").toArray(String[]::new);
  }
}
