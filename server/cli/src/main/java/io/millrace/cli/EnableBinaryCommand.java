package io.millrace.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "enablebinary", description = "Opens the CQL port again.")
final class EnableBinaryCommand extends AdminCommand {
  @Override
  public Integer call() throws IOException {
    return send("POST", List.of());
  }
}
