package coptcluster.server.history;

import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code gethistory} and {@code getusage} print. */
final class HistoryReplies {
  /**
   * StoppedBy may have blanks and no other cell does, so scripts count those after it backwards.
   */
  private static final List<String> HISTORY_HEADER =
      List.of(
          "Ended JobID Kind ClientID Node Engine Wait(s) Solve(s) MemPeak(MB) Status StoppedBy Action Solves Objective Gap(%) Model"
              .split(" "));

  private HistoryReplies() {}

  /** {@code found} has one row more than the limit if there are older ones. */
  static Reply history(List<HistoryRow> found, int limit) {
    List<HistoryRow> shown = found.subList(0, Math.min(limit, found.size()));
    List<List<String>> rows = new ArrayList<>(List.of(HISTORY_HEADER));
    shown.forEach(row -> rows.add(cells(row)));
    Reply reply = Reply.headed("job history").table(rows);
    if (found.size() > limit) {
      reply.note("there are older jobs; choose with limit=, until= or another filter");
    }
    return reply
        .fact("history", shown.stream().map(Json::toFacts).toList())
        .fact("more", found.size() > limit);
  }

  private static List<String> cells(HistoryRow row) {
    return List.of(
        Instant.parse(row.ended()).truncatedTo(ChronoUnit.SECONDS).toString(),
        row.job(),
        row.kind(),
        word(row.user() + "@" + row.machine()),
        word(row.node()),
        word(row.engine()),
        figure(row.waitSeconds(), 2),
        figure(row.totalSeconds(), 2),
        figure(row.peakMegabytes(), 0),
        row.status(),
        Objects.requireNonNullElse(row.stoppedBy(), "-"),
        row.action(),
        Long.toString(row.solves()),
        row.objective() == null ? "-" : allDigits(row.objective()),
        row.gap() == null ? "-" : figure(100 * row.gap(), 2),
        word(row.name()));
  }

  static Reply usage(List<Usage> users) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("User", "Jobs", "Failed", "Wait(s)", "Solve(s)", "MemPeak(MB)", "Token(s)"));
    for (Usage usage : users) {
      rows.add(
          List.of(
              word(usage.user()),
              Long.toString(usage.jobs()),
              Long.toString(usage.failed()),
              figure(usage.waitSeconds(), 2),
              figure(usage.seconds(), 2),
              figure(usage.peakMegabytes(), 0),
              figure(usage.tokenSeconds(), 2)));
    }
    return Reply.headed("usage by user")
        .table(rows)
        .fact("users", users.stream().map(Json::toFacts).toList());
  }

  private static String word(@Nullable String text) {
    return Reply.word(Objects.requireNonNullElse(text, ""));
  }

  private static String allDigits(double value) {
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    return Math.abs(value) >= 1 && Math.abs(value) < 1e15
        ? digits.toPlainString()
        : digits.toString();
  }

  static String figure(@Nullable Double value, int decimals) {
    return value == null
        ? "-"
        : BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP).toPlainString();
  }
}
