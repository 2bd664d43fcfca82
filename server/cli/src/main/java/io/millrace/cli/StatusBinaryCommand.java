package io.millrace.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "statusbinary", description = "Shows whether the CQL port is open.")
final class StatusBinaryCommand extends AdminCommand {
  @Override
  public Integer call() throws IOException {
    return send("GET", List.of());
  }
}
