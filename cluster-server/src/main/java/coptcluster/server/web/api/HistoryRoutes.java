package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.history.ClusterHistory;
import coptcluster.server.history.DayRange;
import coptcluster.server.history.HistoryFilter;
import coptcluster.server.history.UsageCsv;
import coptcluster.server.history.UsageReport;
import coptcluster.server.web.http.WebCall;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The routes about jobs that have ended, and about their sums. */
public final class HistoryRoutes {
  private static final int MAX_HISTORY_OFFSET = 10_000;

  private final ClusterHistory history;

  public HistoryRoutes(ClusterHistory history) {
    this.history = history;
  }

  public void register(Router router) {
    router.add("GET", "/api/v1/history", this::history);
    router.add("GET", "/api/v1/history/*/log", this::log);
    router.add("GET", "/api/v1/usage", request -> request.call().answerJson(200, usage(request)));
    router.add("GET", "/api/v1/usage.csv", this::usageFile);
  }

  private void history(ApiRequest request) {
    request.allow(
        Stream.concat(HistoryFilter.NAMES.stream(), Stream.of("offset", "limit"))
            .toArray(String[]::new));
    int offset = request.number("offset", 0, 0, MAX_HISTORY_OFFSET);
    ClusterHistory.Found found =
        history.find(request.caller(), filter(request), offset + request.limit() + 1);
    request.answerPage("history", found.rows().stream().skip(offset).toList(), found.missing());
  }

  /** The route takes the filters of {@code gethistory}. */
  private static HistoryFilter filter(ApiRequest request) {
    List<String> given =
        HistoryFilter.NAMES.stream()
            .filter(name -> !(name.equals("user") ? user(request) : request.text(name)).isEmpty())
            .map(name -> name + "=" + request.text(name))
            .toList();
    return HistoryFilter.of(
        new NamedArguments(
            new Invocation(request.caller(), "this route", given),
            HistoryFilter.NAMES.toArray(String[]::new)));
  }

  /** Anyone but an administrator gets their own jobs, whatever user they ask for. */
  private static String user(ApiRequest request) {
    return request.isAdministrator() ? request.text("user") : "";
  }

  private void log(ApiRequest request) {
    request.allow();
    String log = history.log(request.caller(), request.subject());
    request.call().answer(200, "text/plain; charset=utf-8", log.getBytes(UTF_8));
  }

  private UsageReport usage(ApiRequest request) {
    request.allow("from", "to", "zone", "user");
    return history.usage(
        request.caller(),
        user(request),
        DayRange.parse(
            request.text("from"), request.text("to"), request.text("zone"), Instant.now()));
  }

  private void usageFile(ApiRequest request) {
    UsageReport report = usage(request);
    WebCall call = request.call();
    // A file has no place for a warning but its name.
    call.setHeader(
        "Content-Disposition",
        "attachment; filename=\"usage-%s-%s%s.csv\""
            .formatted(
                report.from(), report.to(), report.missing().isEmpty() ? "" : "-incomplete"));
    call.setHeader("Missing-Nodes", Integer.toString(report.missing().size()));
    call.answer(200, "text/csv; charset=utf-8", UsageCsv.write(report).getBytes(UTF_8));
  }
}
