package coptcluster.server.provision.root;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.history.EndedJob;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.network.Caller;
import coptcluster.server.provision.CheckInCodec;
import coptcluster.server.provision.ProvisionWire;
import coptcluster.server.provision.RootQueries;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The root's side of a check-in: it takes a node's history, and says how long the node has left.
 */
final class CheckIns {

  private final Supplier<ProvisionReport> report;
  private final Consumer<EndedJob> history;
  private final TokenMeter meter;
  private final LongSupplier clockMillis;

  @GuardedBy("this")
  private final Map<String, Long> lastNumbers = new HashMap<>();

  CheckIns(
      Supplier<ProvisionReport> report,
      Consumer<EndedJob> history,
      TokenMeter meter,
      LongSupplier clockMillis) {
    this.report = report;
    this.history = history;
    this.meter = meter;
    this.clockMillis = clockMillis;
  }

  RootQueries.CheckedIn answer(Caller node, ProvisionWire.CheckIn checkIn) {
    if (!node.proven()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "only a node that this one submitted may check in");
    }
    String name = node.user();
    if (checkIn.getJobsCount() + checkIn.getTokenTimesCount() > 0
        && isNew(name, checkIn.getNumber())) {
      checkIn.getJobsList().forEach(job -> history.accept(CheckInCodec.fromWire(job)));
      checkIn.getTokenTimesList().forEach(time -> meter.add(CheckInCodec.fromWire(time)));
    }
    return new RootQueries.CheckedIn(
        report.get().jobs().stream()
            .filter(entry -> entry.job().name().equals(name))
            .filter(entry -> entry.endMillis() != ProvisionReport.Entry.UNKNOWN)
            .map(entry -> entry.endMillis() - clockMillis.getAsLong())
            .findFirst()
            .orElse(null));
  }

  private synchronized boolean isNew(String name, long number) {
    if (!lastNumbers.containsKey(name)) {
      lastNumbers
          .keySet()
          .retainAll(
              report.get().jobs().stream()
                  .map(entry -> entry.job().name())
                  .collect(Collectors.toSet()));
    }
    boolean fresh = number > lastNumbers.getOrDefault(name, 0L);
    lastNumbers.merge(name, number, Math::max);
    return fresh;
  }
}
