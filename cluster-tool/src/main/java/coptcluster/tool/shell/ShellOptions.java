package coptcluster.tool.shell;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.tool.terminal.SessionOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd} without a subcommand. */
@Command(name = "copt_cmd")
public final class ShellOptions implements Callable<Integer> {
  @Option(
      names = "-c",
      paramLabel = "COMMANDS",
      description = "Run commands, with ';' between them.")
  @Nullable String commands;

  @Option(names = "-i", paramLabel = "FILE", description = "Run a script file.")
  @Nullable Path script;

  @Option(
      names = "-o",
      paramLabel = "FILE",
      description = "Add each command that works at the prompt to this file.")
  @Nullable Path record;

  @Mixin SessionOptions session = new SessionOptions();

  @Override
  public Integer call() throws IOException {
    if (Stream.of(commands, script, record).filter(Objects::nonNull).count() > 1) {
      throw new Refusal(ErrorCode.INVALID, "give only one of -c, -i and -o");
    }
    try (Shell shell = new Shell(session, record)) {
      if (commands != null) {
        return shell.run(ScriptParser.parse(commands, ""));
      } else if (script != null) {
        return shell.run(ScriptParser.read(script));
      }
      return shell.prompt();
    }
  }
}
