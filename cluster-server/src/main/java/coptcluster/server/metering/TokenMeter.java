package coptcluster.server.metering;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.server.network.Owner;
import coptcluster.server.scheduling.Requirements;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** Adds up the time that tokens are held, until someone takes the sums. It never blocks. */
public final class TokenMeter {
  /** While nobody takes the sums, new ones beyond this many are dropped. */
  private static final int MAX_SUMS = 100_000;

  /** Tokens that count until this is closed. */
  public final class Hold implements AutoCloseable {
    private final Owner owner;
    private final Requirements granted;
    private long countedMillis = clockMillis.getAsLong();

    private Hold(Owner owner, Requirements granted) {
      this.owner = owner;
      this.granted = granted;
    }

    @Override
    public void close() {
      release(this);
    }
  }

  private record Quarter(Owner owner, long startMillis) {}

  private final LongSupplier clockMillis;

  @GuardedBy("this")
  private final Set<Hold> open = new HashSet<>();

  /** How many parts of each allocation are open. */
  @GuardedBy("this")
  private final Map<String, Integer> allocations = new HashMap<>();

  @GuardedBy("this")
  private final Map<Quarter, Long> sums = new LinkedHashMap<>();

  /** The clock gives the time since 1970. */
  public TokenMeter(LongSupplier clockMillis) {
    this.clockMillis = clockMillis;
  }

  /** A session inside an allocation counts only if, and once, it outlasts the allocation. */
  public synchronized Hold hold(Owner owner, Requirements granted) {
    Hold hold = new Hold(owner, granted);
    open.add(hold);
    if (granted.isAllocation()) {
      allocations.merge(granted.allocationName().orElseThrow(), 1, Integer::sum);
    }
    return hold;
  }

  private synchronized void release(Hold hold) {
    if (!open.remove(hold)) {
      return;
    }
    count(hold);
    if (hold.granted.isAllocation()) {
      open.forEach(this::count);
      allocations.computeIfPresent(
          hold.granted.allocationName().orElseThrow(),
          (name, parts) -> parts == 1 ? null : parts - 1);
    }
  }

  @GuardedBy("this")
  private void count(Hold hold) {
    long now = clockMillis.getAsLong();
    boolean covered =
        hold.granted.isInAllocation()
            && allocations.containsKey(hold.granted.allocationName().orElseThrow());
    long from = hold.countedMillis;
    while (!covered && from < now) {
      long quarter = TokenTime.quarterOf(from);
      long to = Math.min(now, quarter + TokenTime.QUARTER_MILLIS);
      add(new TokenTime(hold.owner, quarter, (to - from) * hold.granted.tokens()));
      from = to;
    }
    hold.countedMillis = now;
  }

  /** Adds time that another node has measured, or that was taken and could not be stored. */
  public synchronized void add(TokenTime time) {
    Quarter quarter = new Quarter(time.owner(), time.startMillis());
    if (sums.size() < MAX_SUMS || sums.containsKey(quarter)) {
      sums.merge(quarter, time.tokenMillis(), Long::sum);
    }
  }

  /** The time since the last call, that of open holds included. */
  public synchronized List<TokenTime> take() {
    open.forEach(this::count);
    List<TokenTime> taken =
        sums.entrySet().stream()
            .map(sum -> new TokenTime(sum.getKey().owner, sum.getKey().startMillis, sum.getValue()))
            .toList();
    sums.clear();
    return taken;
  }
}
