package io.millrace.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "disablebinary",
    description = "Closes the CQL port, and its connections once their requests are answered.")
final class DisableBinaryCommand extends AdminCommand {
  @Override
  public Integer call() throws IOException {
    return send("POST", List.of());
  }
}
