package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.Who;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Serves the home of a batch job, which acts here for the job's owner. It can do nothing but claim
 * the ticket that the tree gave that job, or resume the session; who the owner is, this node knows
 * from the tree and not from the connection.
 */
final class HomeConversation implements Conversation {
  private final Peer peer;
  private final Sessions sessions;
  private final SessionContext context;
  private final Future<?> deadline;
  private @Nullable ClientConversation owner;
  private boolean asked;
  private boolean closed;

  HomeConversation(Peer peer, Sessions sessions, SessionContext context) {
    this.peer = peer;
    this.sessions = sessions;
    this.context = context;
    deadline =
        peer.schedule(
            () -> peer.dismiss(new Refusal(ErrorCode.BAD_TICKET, "no ticket was shown in time")),
            SchedulerSettings.TICKET_MILLIS);
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    if (owner != null) {
      owner.onFrame(frame);
    } else if (asked || !(frame.hasOpenSession() || frame.hasResumeSession())) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "a home must begin with one ticket or one session to resume");
    } else if (frame.hasOpenSession()) {
      asked = true;
      claim(frame.getRequestId(), frame.getOpenSession().getTicket());
    } else {
      asked = true;
      Peer acting = peer.actingFor(sessions.batchOwner(frame.getResumeSession().getSessionId()));
      begin(frame.getRequestId(), acting, sessions.resume(frame.getResumeSession(), acting));
    }
  }

  private void claim(long id, String ticket) {
    context.desk().claim(ticket, lease -> peer.execute(() -> open(id, lease)));
  }

  private void open(long id, Optional<Lease> claimed) {
    try {
      Lease lease =
          claimed.orElseThrow(
              () ->
                  new Refusal(
                      ErrorCode.BAD_TICKET,
                      "the ticket has run out, has been used, or is no batch job's"));
      if (closed) {
        throw new Refusal(ErrorCode.CONNECTION_LOST, "the home has gone");
      }
      Peer acting = peer.actingFor(owner(lease));
      // The solve outlasts a closed connection, since the home is about to resume it.
      begin(id, acting, sessions.open(lease, acting, true, Duration.ZERO));
    } catch (Refusal refusal) {
      claimed.ifPresent(lease -> context.desk().release(lease.request().id(), () -> {}));
      peer.send(Messages.failure(id, refusal));
    }
  }

  /** On whose behalf a batch job runs. */
  static Caller owner(Lease lease) {
    Who who = lease.request().who();
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(who.address());
    if (address == null) {
      throw new Refusal(ErrorCode.BAD_TICKET, "the job's owner has no address");
    }
    // As if proven, so that nobody who merely claims the name counts as the owner here.
    return new Caller(Wire.Role.ROLE_CLIENT, address, who.user(), who.machine()).asProven();
  }

  private void begin(long id, Peer acting, Sessions.Linked linked) {
    deadline.cancel(false);
    owner = new ClientConversation(acting, sessions, context);
    owner.begin(id, linked);
  }

  @Override
  public void onWritable() {
    if (owner != null) {
      owner.onWritable();
    }
  }

  @Override
  public void onClosed(Disconnect how) {
    closed = true;
    deadline.cancel(false);
    if (owner != null) {
      owner.onClosed(how);
    }
  }
}
