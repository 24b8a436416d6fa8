package coptcluster.server.history;

import coptcluster.model.SolveStatus;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Reply;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code gethistory} and {@code getusage}. */
public final class HistoryCommands {
  private static final int DEFAULT_ROWS = 50;
  private static final int MAX_ROWS = 1_000;
  private static final List<String> STATUSES =
      Stream.concat(
              Arrays.stream(SolveStatus.values()).map(Enum::name), Stream.of(HistoryEntry.FAILED))
          .toList();

  private final History history;

  public HistoryCommands(History history) {
    this.history = history;
  }

  public void register(Commands commands) {
    commands.register("gethistory", this::history);
    commands.register("getusage", this::usage);
  }

  private Reply history(Invocation invocation) {
    NamedArguments arguments =
        new NamedArguments(invocation, "user", "status", "job", "since", "until", "limit");
    int limit = arguments.count("limit", DEFAULT_ROWS, MAX_ROWS);
    List<HistoryEntry> found = history.find(filter(arguments), limit + 1);
    List<HistoryEntry> shown = found.subList(0, Math.min(limit, found.size()));
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Ended",
            "JobID",
            "Kind",
            "ClientID",
            "Node",
            "Engine",
            "Wait(s)",
            "Solve(s)",
            "MemPeak(MB)",
            "Status",
            "StoppedBy"));
    for (HistoryEntry entry : shown) {
      rows.add(
          List.of(
              entry.ended().truncatedTo(ChronoUnit.SECONDS).toString(),
              entry.job(),
              entry.kind(),
              Reply.word(entry.who().toString()),
              Reply.word(entry.node()),
              Reply.word(entry.engine()),
              figure(entry.waitSeconds(), 2),
              figure(entry.seconds(), 2),
              figure(entry.peakMegabytes(), 0),
              entry.status(),
              entry.stoppedBy().isEmpty() ? "-" : entry.stoppedBy()));
    }
    Reply reply = Reply.headed("job history").table(rows);
    if (found.size() > limit) {
      reply.note("there are older jobs; choose with limit=, until= or another filter");
    }
    return reply
        .fact("history", shown.stream().map(HistoryEntry::facts).toList())
        .fact("more", found.size() > limit);
  }

  private Reply usage(Invocation invocation) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("User", "Jobs", "Failed", "Wait(s)", "Solve(s)", "MemPeak(MB)"));
    List<Map<String, @Nullable Object>> facts = new ArrayList<>();
    for (History.Usage usage :
        history.usage(filter(new NamedArguments(invocation, "user", "status", "since", "until")))) {
      rows.add(
          List.of(
              Reply.word(usage.user()),
              Long.toString(usage.jobs()),
              Long.toString(usage.failed()),
              figure(usage.waitSeconds(), 2),
              figure(usage.seconds(), 2),
              figure(usage.peakMegabytes(), 0)));
      Map<String, @Nullable Object> fact = new LinkedHashMap<>();
      fact.put("user", usage.user());
      fact.put("jobs", usage.jobs());
      fact.put("failed", usage.failed());
      fact.put("waitSeconds", usage.waitSeconds());
      fact.put("seconds", usage.seconds());
      fact.put("peakMegabytes", Double.isNaN(usage.peakMegabytes()) ? null : usage.peakMegabytes());
      facts.add(fact);
    }
    return Reply.headed("usage by user").table(rows).fact("users", facts);
  }

  private static HistoryFilter filter(NamedArguments arguments) {
    return new HistoryFilter(
        arguments.text("user"),
        Optional.empty(),
        arguments.choice("status", STATUSES),
        arguments.text("job"),
        arguments.time("since", Instant.EPOCH),
        arguments.time("until", HistoryFilter.NEVER));
  }

  private static String figure(double value, int decimals) {
    return Double.isNaN(value)
        ? "-"
        : BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP).toPlainString();
  }
}
