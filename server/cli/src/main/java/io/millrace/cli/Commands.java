package io.millrace.cli;

import io.millrace.cli.stress.StressCommand;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The commands other than {@code server}, and the help for all. */
@Command(
    name = "millrace",
    description = "A wide-column database that Cassandra's drivers and tools work with.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      StatusCommand.class,
      FlushCommand.class,
      CompactCommand.class,
      VerifyCommand.class,
      StressCommand.class
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Commands {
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
    CommandLine line = new CommandLine(new Commands());
    String version = Commands.class.getPackage().getImplementationVersion();
    line.getCommandSpec().version("Millrace " + Objects.requireNonNullElse(version, "unpackaged"));
    return line.addSubcommand("server", serverHelp(line))
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure, err))
        .execute(arguments);
  }

  @Command(name = "help", description = "Shows a command's arguments.")
  void help(@Parameters(arity = "0..1", paramLabel = "COMMAND") @Nullable String name) {
    CommandLine command = name == null ? spec.commandLine() : spec.subcommands().get(name);
    if (command == null) {
      throw new ParameterException(spec.commandLine(), "There is no command '" + name + "'");
    }
    command.usage(spec.commandLine().getOut());
  }

  private static CommandSpec serverHelp(CommandLine root) {
    Callable<Integer> misplaced =
        () -> {
          throw new ParameterException(root, "Put 'server' first, and then its options");
        };
    CommandSpec server = CommandSpec.wrapWithoutInspection(misplaced);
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
