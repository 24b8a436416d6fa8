package coptcluster.run;

import coptcluster.link.Connector;
import coptcluster.link.Dismissed;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Failures;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** Follows a job whose own client has gone. It takes no token. */
public final class Attachment {
  private Attachment() {}

  /**
   * Waits for the job's result, from whichever node has it. Raising {@code stop} stops the job if
   * it is the caller's own, and else ends the wait with a refusal.
   */
  public static JobResult follow(
      ClientSettings settings, String jobId, JobMonitor monitor, StopSignal stop) {
    List<String> faults = new ArrayList<>();
    for (ServerAddress server : settings.servers()) {
      try {
        return followAt(server, true, settings, jobId, monitor, stop);
      } catch (IOException e) {
        if (e instanceof Dismissed dismissed && dismissed.reason().code() == ErrorCode.FORBIDDEN) {
          throw dismissed.reason(); // The stop was refused, and the job goes on.
        }
        faults.add(server + " (" + Failures.describe(e) + ")");
      }
    }
    throw new Refusal(
        ErrorCode.UNREACHABLE,
        "cannot follow job "
            + jobId
            + " through "
            + String.join(", ", faults)
            + "; try again when the server is back");
  }

  private static JobResult followAt(
      ServerAddress server,
      boolean mayRedirect,
      ClientSettings settings,
      String jobId,
      JobMonitor monitor,
      StopSignal stop)
      throws IOException {
    String elsewhere;
    try (ServerLink link =
            Connector.connect(
                server, Wire.Role.ROLE_CLIENT, settings.credentials().provingSecret());
        Exchange exchange =
            link.ask(Messages.frame(0).setAttach(Wire.Attach.newBuilder().setJobId(jobId)))) {
      Wire.Frame first = exchange.next();
      if (!first.hasRedirect()) {
        stop.whenRaised(
            () -> link.post(Messages.frame(0).setInterrupt(Wire.Interrupt.getDefaultInstance())));
        return result(first, exchange, monitor);
      }
      elsewhere = first.getRedirect().getAddress();
    }
    ServerAddress node =
        ServerAddress.parse(elsewhere, Protocol.DEFAULT_PORT)
            .filter(unused -> mayRedirect)
            .orElseThrow(() -> new ProtocolException("sent on to " + elsewhere + " in vain"));
    return followAt(node, false, settings, jobId, monitor, stop);
  }

  private static JobResult result(Wire.Frame first, Exchange exchange, JobMonitor monitor)
      throws IOException {
    JobStream stream = new JobStream(monitor);
    JobStream.Ending ending = stream.take(first, exchange);
    while (ending == null) {
      ending = stream.take(exchange.next(), exchange);
    }
    Wire.SessionOpened session = first.getJobStarted().getSession();
    return new JobResult(
        first.getJobStarted().getJobId(),
        session.getNode(),
        new EngineVersion(session.getEngine(), session.getEngineVersion()),
        Messages.fromWire(ending.summary()),
        ending.arrays(),
        StopReasons.of(ending.summary()).orElse(null),
        1);
  }
}
