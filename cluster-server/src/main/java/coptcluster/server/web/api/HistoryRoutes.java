package coptcluster.server.web.api;

import coptcluster.server.history.ClusterHistory;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.HistoryFilter;
import java.util.List;

/** The routes about jobs that have ended. */
public final class HistoryRoutes {
  private static final int MAX_HISTORY_OFFSET = 10_000;

  private final ClusterHistory history;

  public HistoryRoutes(ClusterHistory history) {
    this.history = history;
  }

  public void register(Router router) {
    router.add("GET", "/api/v1/history", this::history);
  }

  private void history(ApiRequest request) {
    request.allow("user", "offset", "limit");
    int offset = request.number("offset", 0, 0, MAX_HISTORY_OFFSET);
    HistoryFilter filter =
        request.isAdministrator()
            ? HistoryFilter.ofUser(request.text("user"))
            : HistoryFilter.ownedBy(request.caller());
    List<HistoryEntry> found = history.find(filter, offset + request.limit() + 1);
    request.answerPage("history", found.stream().skip(offset).toList(), HistoryEntry::facts);
  }
}
