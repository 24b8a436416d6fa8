package coptcluster.server.provision;

import coptcluster.model.Checked;
import coptcluster.server.history.EndedJob;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.Work;
import coptcluster.server.metering.TokenTime;
import coptcluster.server.network.Owner;
import coptcluster.server.scheduling.Who;
import java.time.Instant;

/** The history and token time of an elastic node, to the wire and back. */
public final class CheckInCodec {
  private CheckInCodec() {}

  public static ProvisionWire.EndedJob toWire(EndedJob job) {
    HistoryEntry entry = job.entry();
    return ProvisionWire.EndedJob.newBuilder()
        .setJob(entry.job())
        .setAddress(entry.who().address())
        .setUser(entry.who().user())
        .setMachine(entry.who().machine())
        .setProven(entry.who().proven())
        .setFingerprint(entry.fingerprint())
        .setNode(entry.node())
        .setEngine(entry.engine())
        .setEndedMillis(entry.ended().toEpochMilli())
        .setWaitSeconds(entry.waitSeconds())
        .setSeconds(entry.seconds())
        .setPeakMegabytes(entry.peakMegabytes())
        .setStatus(entry.status())
        .setChecked(entry.checked().label().orElse(""))
        .setStoppedBy(entry.stoppedBy())
        .setWork(
            ProvisionWire.Work.newBuilder()
                .setName(entry.work().name())
                .setAction(entry.work().action())
                .setObjective(entry.work().objective())
                .setGap(entry.work().gap()))
        .setLog(job.log())
        .build();
  }

  public static EndedJob fromWire(ProvisionWire.EndedJob job) {
    ProvisionWire.Work work = job.getWork();
    return new EndedJob(
        new HistoryEntry(
            job.getJob(),
            HistoryEntry.INTERACTIVE,
            new Who(job.getAddress(), job.getUser(), job.getMachine(), job.getProven()),
            job.getFingerprint(),
            job.getNode(),
            job.getEngine(),
            Instant.ofEpochMilli(job.getEndedMillis()),
            job.getWaitSeconds(),
            job.getSeconds(),
            job.getPeakMegabytes(),
            job.getStatus(),
            job.getStoppedBy(),
            1,
            Checked.of(job.getChecked()),
            job.hasWork()
                ? new Work(work.getName(), work.getAction(), work.getObjective(), work.getGap())
                : new Work("", Work.SOLVE, Double.NaN, Double.NaN)),
        job.getLog());
  }

  public static ProvisionWire.TokenTime toWire(TokenTime time) {
    return ProvisionWire.TokenTime.newBuilder()
        .setUser(time.owner().user())
        .setProven(time.owner().hasPersonalKey())
        .setFingerprint(time.owner().fingerprint())
        .setStartMillis(time.startMillis())
        .setTokenMillis(time.tokenMillis())
        .build();
  }

  public static TokenTime fromWire(ProvisionWire.TokenTime time) {
    return new TokenTime(
        new Owner(time.getUser(), time.getProven(), time.getFingerprint()),
        time.getStartMillis(),
        time.getTokenMillis());
  }
}
