package io.millrace.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows the ring: state, load and ownership.")
final class StatusCommand extends AdminCommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "KEYSPACE",
      description = "Whose ownership to show.")
  List<String> keyspace = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    return send("GET", keyspace);
  }
}
