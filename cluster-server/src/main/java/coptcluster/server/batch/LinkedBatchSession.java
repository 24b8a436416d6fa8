package coptcluster.server.batch;

import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.link.Dismissed;
import coptcluster.link.RetryBudget;
import coptcluster.link.ServerLink;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.run.Attempt;
import coptcluster.run.AttemptEnd;
import coptcluster.run.JobSink;
import coptcluster.run.JobUpload;
import coptcluster.server.session.BatchSession;
import coptcluster.session.NodeSession;
import coptcluster.session.Reconnection;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;

/** A batch job's session on another node than its home, which acts there as a client would. */
final class LinkedBatchSession implements BatchSession {
  /** How long a node that does not answer may still be solving, before the job starts again. */
  private static final Duration RECONNECT_TIME = Duration.ofSeconds(20);

  private final Dialler dialler;
  private final Clock clock;
  private volatile NodeSession session;
  private volatile boolean keeping;
  private double seconds;

  /** The ticket alone tells the node whose job it is. */
  LinkedBatchSession(Dialler dialler, Clock clock, String node, String ticket) throws IOException {
    this.dialler = dialler;
    this.clock = clock;
    ServerAddress address =
        ServerAddress.parse(node, Protocol.DEFAULT_PORT)
            .orElseThrow(() -> new ProtocolException("'" + node + "' is no address"));
    session = NodeSession.open(dialler, address, Wire.OpenSession.newBuilder().setTicket(ticket));
  }

  @Override
  public Wire.SessionOpened opened() {
    return session.opened();
  }

  @Override
  public AttemptEnd run(Task task, JobSink sink, StopSignal stop) {
    Attempt attempt = new Attempt(session, JobUpload.single(task), true, sink, clock, stop);
    try (attempt) {
      AttemptEnd end = attempt.run(new RetryBudget(), (lost, loss) -> resume(lost, loss, stop));
      return end instanceof AttemptEnd.Failed failed ? BatchSession.refused(failed.cause()) : end;
    } finally {
      session = attempt.session();
      seconds = attempt.seconds();
    }
  }

  private NodeSession resume(NodeSession lost, IOException loss, StopSignal stop) {
    if (loss instanceof Dismissed dismissed) {
      throw dismissed.reason();
    }
    session = new Reconnection(lost, dialler, clock, unused -> {}, stop).resume(RECONNECT_TIME);
    if (keeping) {
      keepToken(); // The word may have been lost with the link.
    }
    return session;
  }

  @Override
  public void keepToken() {
    keeping = true;
    ServerLink link = session.link();
    if (link.offers(Protocol.SPARE_TOKENS)) {
      link.post(Messages.frame(0).setKeepToken(Wire.KeepToken.getDefaultInstance()));
    }
  }

  @Override
  public double seconds() {
    return seconds;
  }

  @Override
  public void leave() {
    session.leave();
  }
}
