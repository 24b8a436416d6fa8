package coptcluster.server.history;

import coptcluster.server.network.Caller;
import coptcluster.server.store.Conditions;
import java.time.Instant;
import java.util.Optional;

/**
 * Which entries to take. Empty text takes all; {@code since} is inclusive and {@code until} not.
 *
 * @param owner whose own jobs to take; empty for an administrator, who sees all
 */
public record HistoryFilter(
    String user, Optional<Caller> owner, String status, String job, Instant since, Instant until) {
  public static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);

  public static HistoryFilter ofUser(String user) {
    return new HistoryFilter(user, Optional.empty(), "", "", Instant.EPOCH, NEVER);
  }

  /** What a caller may see of the history without being an administrator. */
  public static HistoryFilter ownedBy(Caller caller) {
    return new HistoryFilter("", Optional.of(caller), "", "", Instant.EPOCH, NEVER);
  }

  Conditions conditions() {
    Conditions conditions = new Conditions();
    conditions.addUnlessEmpty("user = ?", user);
    owner.ifPresent(conditions::addListedFor);
    conditions.addUnlessEmpty("status = ?", status);
    conditions.addUnlessEmpty("job = ?", job);
    conditions.add("ended >= ? AND ended < ?", since.toEpochMilli(), until.toEpochMilli());
    return conditions;
  }
}
