package io.millrace.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The product's launcher, run in a directory with an environment of its own, where there is no Java
 * and no setting but those given.
 */
record Installation(Path launcher, Path workingDirectory, Map<String, String> variables) {
  /** How a command ended, and what it wrote to either stream. */
  record Result(int status, String output) {}

  Installation with(String variable, String value) {
    Map<String, String> more = new HashMap<>(variables);
    more.put(variable, value);
    return new Installation(launcher, workingDirectory, more);
  }

  Result run(String... arguments) throws IOException, InterruptedException {
    Process process = command(List.of(arguments)).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), output);
  }

  ProcessBuilder command(List<String> arguments) {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of("" + launcher), arguments.stream()).toList())
            .directory(workingDirectory.toFile())
            .redirectErrorStream(true);
    command.environment().clear();
    command.environment().put("PATH", "/nonexistent");
    command.environment().putAll(variables);
    return command;
  }
}
