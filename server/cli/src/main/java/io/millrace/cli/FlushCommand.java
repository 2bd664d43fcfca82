package io.millrace.cli;

import picocli.CommandLine.Command;

@Command(name = "flush", description = "Writes memtables to sorted files.")
final class FlushCommand extends TablesCommand {}
