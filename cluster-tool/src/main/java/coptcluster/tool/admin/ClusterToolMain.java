package coptcluster.tool.admin;

import coptcluster.link.Dismissed;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import coptcluster.settings.Text;
import coptcluster.tool.Programs;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code copt_clstool}: sends one command to a server, and prints its answer. */
@CommandLine.Command(name = "copt_clstool")
public final class ClusterToolMain implements Callable<Integer> {
  @Option(names = "-s", paramLabel = "host")
  private String host = "localhost";

  @Option(names = "-p", paramLabel = "port")
  private int port = Protocol.DEFAULT_PORT;

  @CommandLine.Mixin private ToolLogin login = new ToolLogin();

  @Option(names = "--node", paramLabel = "name")
  private @Nullable String node;

  @Option(names = "--json")
  private boolean json;

  @Option(names = {"-h", "--help"})
  private boolean help;

  @Option(names = "--version")
  private boolean version;

  /** The command and its parameters, which the server interprets. */
  @CommandLine.Unmatched private List<String> words = new ArrayList<>();

  public static void main(String[] arguments) {
    System.exit(Programs.run(new ClusterToolMain(), shieldNewPassword(joinExclusion(arguments))));
  }

  /**
   * In "addwhiterule 10.* -xavier@pc", the last word ends the rule, and is not -x and a password.
   */
  private static String[] joinExclusion(String[] arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    for (int command = 0; command + 2 < words.size(); command++) {
      if (words.get(command).matches("(?i)add(black|white)rule|(add|del)memexempt")
          && !words.get(command + 1).startsWith("-")
          && words.get(command + 2).matches("-[^-].*@.*")) {
        words.set(command + 1, words.get(command + 1) + words.remove(command + 2));
      }
    }
    return words.toArray(String[]::new);
  }

  /** In "setpasswd -secret", the last word is a password, and not -s with a host to connect to. */
  private static String[] shieldNewPassword(String[] arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    int last = words.size() - 1;
    if (last > 0
        && words.get(last - 1).equalsIgnoreCase("setpasswd")
        && !words.get(last).startsWith("--")) {
      words.add(last, "--");
    }
    return words.toArray(String[]::new);
  }

  @Override
  public Integer call() {
    if (version || help || words.isEmpty()) {
      System.out.println(
          version ? "copt_clstool " + Protocol.productVersion() : ToolCommands.listing());
      return 0;
    }
    String name = words.get(0).toLowerCase(Locale.ROOT);
    if (!ToolCommands.names().contains(name)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "unknown command "
              + words.get(0)
              + Text.suggestion(name, ToolCommands.names())
              + "\nrun copt_clstool with no arguments for the list");
    } else if (name.equals("completion")) {
      System.out.print(ToolCompletion.script(new ClusterToolMain()));
      return 0;
    }
    ServerAddress server =
        ServerAddress.parse(host, port)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.INVALID, "-s " + host + " -p " + port + " is no host and port"));
    List<String> arguments = words.subList(1, words.size());
    if (name.equals("elim") && !json && node == null) {
      return new Elim(arguments).run(server, login);
    }
    Wire.Command.Builder command = Wire.Command.newBuilder().setName(name).setJson(json);
    if (node != null) {
      command.setName("onnode").addArguments(node).addArguments(name);
    }
    command.addAllArguments(
        name.equals("setpasswd") && arguments.isEmpty()
            ? List.of(ToolLogin.askForNewPassword())
            : arguments);
    send(server, command);
    return 0;
  }

  private void send(ServerAddress server, Wire.Command.Builder command) {
    PrintStream remarks = json ? System.err : System.out;
    remarks.println(Notice.info("COPT Cluster Managing Tool, v" + Protocol.productVersion()));
    remarks.println(Notice.info("connecting to " + server));
    remarks.println(Notice.info("[command] wait for connecting to cluster"));
    try (ServerLink link = login.connect(server, remarks::println);
        Exchange exchange = link.ask(Messages.frame(0).setCommand(command))) {
      if (command.getArgumentsList().contains("--wait")) {
        remarks.println(
            Notice.info(
                "[command] wait for running solves and allocations to end; getjobs lists them"));
      }
      for (Wire.Frame answer = exchange.next(); !answer.hasDone(); answer = exchange.next()) {
        // The server escapes its users' text, but without TLS it need not be the server that
        // answers.
        System.out.print(
            Arrays.stream(answer.getCommandOutput().getText().split("\n", -1))
                .map(Text::printable)
                .collect(Collectors.joining(System.lineSeparator())));
      }
    } catch (Dismissed e) {
      throw e.reason();
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "cannot reach cluster server "
              + server
              + " ("
              + Failures.describe(e)
              + "); check that copt_cluster runs there, and -s and -p",
          e);
    }
  }
}
