package coptcluster.tool.cmd;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Protocol;
import coptcluster.session.Allocation;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import coptcluster.tool.terminal.Interrupts;
import coptcluster.tool.terminal.SessionOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code copt_cmd alloc}. Standard output belongs to the command, and so does the exit code. */
@Command(
    name = "alloc",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description =
        "Hold tokens for the clients that a command starts. --threads and --mem are for each token.")
final class AllocCommand implements Callable<Integer> {
  @Option(names = "-n", required = true, paramLabel = "N", description = "How many tokens.")
  int tokens;

  @Parameters(paramLabel = "COMMAND", description = "What to run. Without it, your shell.")
  List<String> command = new ArrayList<>();

  @Mixin SessionOptions sessionOptions = new SessionOptions();

  @Override
  public Integer call() throws InterruptedException {
    if (tokens < 1 || tokens > Protocol.MAX_ALLOCATED_TOKENS) {
      throw new Refusal(ErrorCode.INVALID, "-n must be from 1 to " + Protocol.MAX_ALLOCATED_TOKENS);
    } else if (sessionOptions.namesResources()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "an allocation holds no counted resources; give --use to the clients that it starts");
    }
    Consumer<Notice> notices = System.err::println;
    ClientSettings settings = sessionOptions.settings(notices);
    if (!settings.requirements().allocationSecret().isEmpty()) {
      // It would hold tokens while it waits for more, so two users could deadlock.
      throw new Refusal(
          ErrorCode.INVALID,
          "this is inside an allocation already; leave it, or unset "
              + ClientSettings.ALLOCATION_VARIABLE);
    }
    StopSignal stop = new StopSignal();
    Interrupts.handle(List.of("INT", "TERM"), () -> stop.raise(StopReason.CLIENT), notices);
    try (Allocation allocation = Allocation.open(settings, tokens, notices, stop)) {
      // The terminal sends Ctrl-C to the command as well, which decides what it means.
      Interrupts.handle(List.of("INT"), () -> {}, notices);
      Process process = start(allocation, settings);
      stop.whenRaised(process::destroy);
      return process.waitFor();
    }
  }

  private Process start(Allocation allocation, ClientSettings settings) {
    Map<String, String> environment = System.getenv();
    ProcessBuilder builder =
        new ProcessBuilder(
                command.isEmpty()
                    ? List.of(
                        environment.getOrDefault(
                            "SHELL", environment.getOrDefault("ComSpec", "/bin/sh")))
                    : command)
            .inheritIO();
    builder.environment().put(ClientSettings.ALLOCATION_VARIABLE, allocation.secret());
    builder
        .environment()
        .put(
            ClientSettings.ALLOCATION_CLUSTER_VARIABLE,
            settings.servers().stream()
                .map(ServerAddress::toString)
                .collect(Collectors.joining(";")));
    try {
      return builder.start();
    } catch (IOException e) {
      throw new Refusal(ErrorCode.FILE, "the command did not start: " + e.getMessage(), e);
    }
  }
}
