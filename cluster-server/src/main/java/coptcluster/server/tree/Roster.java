package coptcluster.server.tree;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.scheduling.NodeStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The nodes below this one, learnt from the reports that pass on their way to the root. A node that
 * is lost stays until it returns or is dismissed. There is no I/O here, and any thread may call.
 */
public final class Roster {
  /** Beyond this many lost nodes, the one that was lost first is forgotten. */
  static final int MAX_LOST = 1_000;

  private final LongSupplier clockMillis;
  private final InstantSource calendar;
  private final Runnable onChange;

  @GuardedBy("this")
  private final Map<String, Member> byName = new HashMap<>();

  /** {@code onChange} hears when a node comes, moves or goes, and must not block. */
  public Roster(LongSupplier clockMillis, InstantSource calendar, Runnable onChange) {
    this.clockMillis = clockMillis;
    this.calendar = calendar;
    this.onChange = onChange;
  }

  /** The time on the clock of {@link Member#heardMillis}. */
  public long now() {
    return clockMillis.getAsLong();
  }

  /** Takes up a node that was known before this one restarted. It is lost until it links again. */
  synchronized void recall(List<String> route, String address, Member.@Nullable Loss loss) {
    Member.Loss shown = loss != null ? loss : lossNow("it has not linked since this node started");
    Member member = new Member(route, address, null, now(), false, shown);
    byName.put(member.name(), member);
  }

  /** A child has linked. Its first report follows. */
  synchronized void joined(String childId, String address, boolean temporary) {
    Member before = byName.get(Member.nameIn(childId));
    NodeStatus status = before == null ? null : before.status();
    put(new Member(List.of(childId), address, status, now(), temporary, null));
  }

  synchronized void heard(List<String> route, NodeStatus status) {
    Member before = byName.get(Member.nameIn(status.id()));
    boolean temporary = before != null && before.temporary();
    put(new Member(route, status.address(), status, now(), temporary, null));
  }

  @GuardedBy("this")
  private void put(Member member) {
    Member before = byName.put(member.name(), member);
    if (before == null
        || before.loss() != null
        || !before.route().equals(member.route())
        || !before.address().equals(member.address())) {
      // A node that was set up afresh has a new name, and takes the place of its former self.
      byName.values().removeIf(old -> old.loss() != null && old.address().equals(member.address()));
      onChange.run();
    }
  }

  /**
   * The link at the end of a route has ended. A node that has been heard on another route since is
   * not affected.
   */
  synchronized void departed(List<String> route, String reason, boolean forGood) {
    List<Member> branch = members().stream().filter(member -> member.isAtOrBelow(route)).toList();
    String name = Member.nameIn(route.get(route.size() - 1));
    String top = named(name).map(Member::address).orElse("node " + name);
    for (Member member : branch) {
      if (forGood) {
        byName.remove(member.name());
      } else if (member.loss() == null) {
        String why =
            member.route().equals(route)
                ? reason
                : "it was cut off when " + top + " above it was lost";
        byName.put(member.name(), member.withLoss(lossNow(why)));
      }
    }
    List<Member> lost = lost();
    lost.stream()
        .sorted(Comparator.comparingLong(Member::heardMillis))
        .limit(Math.max(0, lost.size() - MAX_LOST))
        .forEach(this::dismiss);
    onChange.run();
  }

  private Member.Loss lossNow(String reason) {
    Instant now = calendar.instant().truncatedTo(ChronoUnit.SECONDS);
    return new Member.Loss(now.toString(), reason);
  }

  /** Forgets a node, unless it has returned meanwhile. */
  synchronized void dismiss(Member lost) {
    if (byName.remove(lost.name(), lost)) {
      onChange.run();
    }
  }

  /** Each parent comes before its children. */
  public synchronized List<Member> members() {
    return byName.values().stream()
        .sorted(
            Comparator.<Member>comparingInt(member -> member.route().size())
                .thenComparing(Member::address))
        .toList();
  }

  List<Member> lost() {
    return members().stream().filter(member -> member.loss() != null).toList();
  }

  synchronized Optional<Member> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The refusal for a name that fits no node here or below. */
  static Refusal unknown(String node) {
    return new Refusal(
        ErrorCode.NOT_FOUND,
        "neither this node nor one below it is called "
            + node
            + "; getnodes --all lists their addresses, and the root reaches them all");
  }
}
