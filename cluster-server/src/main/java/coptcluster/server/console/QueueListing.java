package coptcluster.server.console;

import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.QueueEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The answer of {@code getqueue}. */
public final class QueueListing {
  private static final List<String> HEADER =
      List.of("Place", "Priority", "Waited(s)", "ClientID", "Address", "Engine", "Reason");

  private QueueListing() {}

  /** One node's own. */
  public static Reply of(List<QueueEntry> entries) {
    return of(entries.stream().map(entry -> Waiter.of(entry, null)).toList(), false);
  }

  /** The node follows the reason, which has blanks and so must stay the last column. */
  static Reply of(List<Waiter> waiters, boolean withNodes) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    List<Map<String, Object>> facts = new ArrayList<>();
    for (Waiter waiter : waiters) {
      String client = waiter.user() + "@" + waiter.machine();
      String engine = Objects.toString(waiter.engine(), "");
      rows.add(
          List.of(
              Integer.toString(waiter.place()),
              Integer.toString(waiter.priority()),
              Long.toString((long) waiter.waitSeconds()),
              Reply.word(client),
              waiter.address(),
              Reply.word(engine),
              waiter.reason() + (withNodes ? " (it waits at " + waiter.node() + ")" : "")));
      Map<String, Object> fact = new LinkedHashMap<>();
      fact.put("place", waiter.place());
      fact.put("id", waiter.session());
      if (waiter.job() != null) {
        fact.put("job", waiter.job());
      }
      fact.put("priority", waiter.priority());
      fact.put("waitedSeconds", waiter.waitSeconds());
      fact.put("client", client);
      fact.put("address", waiter.address());
      fact.put("engine", engine);
      fact.put("reason", waiter.reason());
      fact.put("node", waiter.node());
      facts.add(fact);
    }
    return Reply.headed("queue info").table(rows).fact("queue", facts);
  }
}
