package coptcluster.tool.cmd;

import coptcluster.tool.Programs;
import coptcluster.tool.shell.ShellOptions;
import coptcluster.tool.terminal.CutShort;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code copt_cmd}. */
@Command(
    name = "copt_cmd",
    footer = CutShort.EXIT_CODES_HELP,
    description = {
      "Solves model files on a compute cluster, which client.ini names.",
      "Without a command it is a shell, whose own 'help' says more."
    })
public final class CmdMain implements Callable<Integer> {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          SolveCommand.class,
          TuneCommand.class,
          SubmitCommand.class,
          StatusCommand.class,
          WaitCommand.class,
          LogsCommand.class,
          FetchCommand.class,
          ExplainCommand.class,
          ChangeCommand.Cancel.class,
          ChangeCommand.Rerun.class,
          ChangeCommand.Delete.class,
          AttachCommand.class,
          AllocCommand.class,
          CheckCommand.class);

  @Mixin ShellOptions shellOptions = new ShellOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    // After the shell's options a subcommand is refused, since it would not heed them.
    boolean shell = arguments.length > 0 && arguments[0].matches("-(?!h$|-help$).*");
    System.exit(Programs.run(shell ? new ShellOptions() : commands(arguments), arguments));
  }

  /** Picocli takes milliseconds over each subcommand, so it gets just the one that is named. */
  public static CommandSpec commands(String... arguments) {
    List<Class<?>> needed = SUBCOMMANDS;
    for (Class<?> subcommand : SUBCOMMANDS) {
      if (arguments.length > 0 && name(subcommand).equals(arguments[0])) {
        needed = List.of(subcommand);
        break;
      }
    }
    CommandSpec commands = CommandSpec.forAnnotatedObject(new CmdMain());
    for (Class<?> subcommand : needed) {
      commands.addSubcommand(name(subcommand), new CommandLine(subcommand));
    }
    return commands;
  }

  private static String name(Class<?> subcommand) {
    return subcommand.getAnnotation(Command.class).name();
  }

  @Override
  public Integer call() throws IOException {
    return shellOptions.call();
  }
}
