package coptcluster.tool.admin;

import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ResourceCounts;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.Locale;

/** {@code copt_clstool elim}: an external load information manager for LSF. */
final class Elim {
  private String resource = "copt_tokens";

  /** LSF asks for no more than a line in this time. */
  private long intervalMillis = 15_000;

  private String fault = "";

  Elim(List<String> arguments) {
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      String key = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT) : "";
      if (key.equals("name") && isLsfName(parts[1])) {
        resource = parts[1];
      } else if (key.equals("interval") && isInterval(parts[1])) {
        intervalMillis = Math.round(1000 * Double.parseDouble(parts[1]));
      } else {
        throw new Refusal(
            ErrorCode.INVALID,
            "elim takes name= with a resource's name that LSF allows, and interval= with seconds from 0.1, not '"
                + argument
                + "'");
      }
    }
  }

  private static boolean isLsfName(String name) {
    return ResourceCounts.isName(name) && !name.matches("(?i)(inf|nan).*");
  }

  private static boolean isInterval(String text) {
    return text.matches("\\d{1,6}(\\.\\d{1,3})?") && Double.parseDouble(text) >= 0.1;
  }

  /** Reports until nobody reads any more, and returns the exit code. */
  int run(ServerAddress server, ToolLogin login) {
    String expected = System.getenv("LSF_RESOURCES");
    if (expected != null && !List.of(expected.strip().split("\\s+", -1)).contains(resource)) {
      System.err.println(Notice.info("LSF does not expect " + resource + " from this host"));
      // With this code LSF does not start the program again.
      String abort = System.getenv().getOrDefault("ELIM_ABORT_VALUE", "").strip();
      return abort.matches("\\d{1,3}") ? Integer.parseInt(abort) : ErrorCode.INVALID.exitCode();
    }
    try {
      while (true) {
        // In one write, since LSF restarts an elim that leaves a line unfinished.
        System.out.print("1 " + resource + " " + countOrZero(server, login) + "\n");
        if (System.out.checkError()) {
          return 0;
        }
        Thread.sleep(intervalMillis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return 0;
    }
  }

  /** LSF must dispatch nothing to a cluster that cannot be asked. */
  private long countOrZero(ServerAddress server, ToolLogin login) {
    String cause;
    try {
      long count = count(server, login);
      fault = "";
      return count;
    } catch (IOException e) {
      cause = Failures.describe(e);
    } catch (Refusal refusal) {
      cause = refusal.getMessage().replace("\n", "; ");
    }
    if (!cause.equals(fault)) {
      fault = cause;
      System.err.println(
          Notice.warning("reporting 0, as " + server + " cannot be asked: " + cause));
    }
    return 0;
  }

  private static long count(ServerAddress server, ToolLogin login) throws IOException {
    try (ServerLink link = login.connect(server, notice -> {});
        Exchange exchange =
            link.ask(Messages.frame(0).setCommand(Wire.Command.newBuilder().setName("elim")))) {
      String answer = exchange.next().getCommandOutput().getText().strip();
      if (!answer.matches("\\d{1,12}")) {
        throw new ProtocolException("its answer is no count");
      }
      return Long.parseLong(answer);
    }
  }
}
