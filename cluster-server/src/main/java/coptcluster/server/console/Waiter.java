package coptcluster.server.console;

import coptcluster.server.scheduling.QueueEntry;
import coptcluster.server.scheduling.Request;
import org.jspecify.annotations.Nullable;

/** A request that waits, as the API shows it. {@code openapi.yaml} describes each component. */
public record Waiter(
    int place,
    @Nullable String job,
    int priority,
    String user,
    String machine,
    @Nullable String engine,
    double waitSeconds,
    String reason,
    String node,
    String session,
    String kind,
    int tokens,
    @Nullable String name,
    String address) {

  static Waiter of(QueueEntry entry, @Nullable String name) {
    Request request = entry.request();
    String engine = request.requirements().engine();
    return new Waiter(
        entry.place(),
        request.batchJob().orElse(null),
        request.priority(),
        request.who().user(),
        request.who().machine(),
        engine.isEmpty() ? null : engine,
        entry.waitedMillis() / 1e3,
        entry.reason(),
        entry.entryNode(),
        request.id(),
        Holder.kindOf(request),
        request.requirements().tokens(),
        name,
        request.who().address());
  }
}
