package coptcluster.server.history;

import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Reply;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code gethistory} and {@code getusage} for this node alone, as {@code --all} asks for them. */
public final class HistoryCommands {
  private static final int DEFAULT_ROWS = 50;
  private static final int MAX_ROWS = 1_000;

  /** What {@code gethistory} was asked for. */
  record Asked(HistoryFilter filter, int limit) {
    static Asked of(Invocation invocation) {
      NamedArguments arguments =
          new NamedArguments(
              invocation,
              Stream.concat(HistoryFilter.NAMES.stream(), Stream.of("limit"))
                  .toArray(String[]::new));
      return new Asked(
          HistoryFilter.of(arguments), arguments.count("limit", DEFAULT_ROWS, MAX_ROWS));
    }
  }

  private final History history;

  public HistoryCommands(History history) {
    this.history = history;
  }

  public void register(Commands commands) {
    commands.register("gethistory", this::history);
    commands.register("getusage", this::usage);
  }

  private Reply history(Invocation invocation) {
    Asked asked = Asked.of(invocation);
    return HistoryReplies.history(history.find(asked.filter, asked.limit + 1), asked.limit);
  }

  private Reply usage(Invocation invocation) {
    return HistoryReplies.usage(history.usage(usageFilter(invocation), Optional.empty()));
  }

  /** What {@code getusage} was asked for. */
  static HistoryFilter usageFilter(Invocation invocation) {
    return HistoryFilter.of(new NamedArguments(invocation, "user", "status", "since", "until"));
  }
}
