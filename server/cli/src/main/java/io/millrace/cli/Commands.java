package io.millrace.cli;

import io.millrace.cli.migrate.MigrateCommand;
import io.millrace.cli.stress.StressCommand;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The commands other than {@code server}, and the help for all. */
@Command(
    name = "millrace",
    description = "A wide-column database that Cassandra's drivers and tools work with.",
    synopsisSubcommandLabel = "COMMAND")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Commands {
  private static final List<Class<?>> ALL =
      List.of(
          StatusCommand.class,
          InfoCommand.class,
          VersionCommand.class,
          TableStatsCommand.class,
          TpStatsCommand.class,
          CompactionStatsCommand.class,
          TopPartitionsCommand.class,
          SnapshotCommand.class,
          ListSnapshotsCommand.class,
          ClearSnapshotCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          DrainCommand.class,
          InitCommand.class,
          RepairCommand.class,
          DecommissionCommand.class,
          RemoveNodeCommand.class,
          RecoverQuorumCommand.class,
          SetLoggingLevelCommand.class,
          GetLoggingLevelsCommand.class,
          FlushCommand.class,
          CompactCommand.class,
          VerifyCommand.class,
          RefreshSizeEstimatesCommand.class,
          DisableBinaryCommand.class,
          EnableBinaryCommand.class,
          StatusBinaryCommand.class,
          AuditCommand.class,
          CdcCommand.class,
          MigrateCommand.class,
          StressCommand.class);

  @Spec CommandSpec spec;

  /** As with nodetool, these may come before the command's name. */
  @Mixin final AdminAddress admin = new AdminAddress();

  @Option(
      names = "--help",
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    Commands root = new Commands();
    CommandLine line = new CommandLine(root);
    neededFor(arguments).forEach(line::addSubcommand);
    String version = Commands.class.getPackage().getImplementationVersion();
    line.getCommandSpec().version("Millrace " + Objects.requireNonNullElse(version, "unpackaged"));
    return line.addSubcommand("server", serverHelp())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setExecutionStrategy(root::execute)
        .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure, err))
        .execute(arguments);
  }

  /** Reading the options of every command would take a quarter of a short command's time. */
  private static List<Class<?>> neededFor(String... arguments) {
    List<String> words = List.of(arguments);
    List<Class<?>> named =
        ALL.stream().filter(each -> isNamed(each.getAnnotation(Command.class), words)).toList();
    return named.isEmpty() || words.contains("help") || words.contains("--help") ? ALL : named;
  }

  private static boolean isNamed(Command command, List<String> words) {
    return words.contains(command.name()) || Stream.of(command.aliases()).anyMatch(words::contains);
  }

  @Command(name = "help", description = "Shows a command's arguments.")
  void help(@Parameters(arity = "0..1", paramLabel = "COMMAND") @Nullable String name) {
    CommandLine command = name == null ? spec.commandLine() : spec.subcommands().get(name);
    if (command == null) {
      throw new ParameterException(spec.commandLine(), "There is no command '" + name + "'");
    }
    command.usage(spec.commandLine().getOut());
  }

  /** Stress has a host and a port of its own, and must not load the default node by mistake. */
  private int execute(ParseResult parsed) {
    ParseResult command = parsed.subcommand();
    if (command != null
        && admin.isGiven()
        && !(command.commandSpec().userObject() instanceof AdminCommand)) {
      throw new ParameterException(
          spec.commandLine(),
          "Put '" + command.commandSpec().name() + "' first, and then its options");
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static CommandSpec serverHelp() {
    CommandSpec server = CommandSpec.create();
    server.usageMessage().description("Runs a node in the foreground, until SIGTERM or Ctrl-C.");
    for (ServerFlag flag : ServerFlag.values()) {
      server.addOption(
          OptionSpec.builder(flag.flag)
              .type(String.class)
              .paramLabel(flag.label)
              .description(flag.description)
              .build());
    }
    return server;
  }
}
