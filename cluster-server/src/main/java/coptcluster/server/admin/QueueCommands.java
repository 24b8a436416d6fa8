package coptcluster.server.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.console.QueueListing;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.session.Sessions;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** {@code getqueue}, {@code drain} and {@code resume}. */
public final class QueueCommands {
  private static final long POLL_MILLIS = 100;

  private final TokenDesk desk;
  private final Sessions sessions;

  public QueueCommands(TokenDesk desk, Sessions sessions) {
    this.desk = desk;
    this.sessions = sessions;
  }

  public void register(Commands commands) {
    commands.register("getqueue", this::queue);
    commands.register("drain", this::drain);
    commands.register("resume", this::resume);
  }

  private Reply queue(Invocation invocation) {
    invocation.requireNoArguments();
    return QueueListing.of(desk.ask(Scheduler::waiting));
  }

  private Reply drain(Invocation invocation) {
    boolean wait = invocation.arguments().equals(List.of("--wait"));
    if (!wait && !invocation.arguments().isEmpty()) {
      throw new Refusal(ErrorCode.INVALID, "drain takes no parameter but --wait");
    }
    NodeStatus status = setDraining(true);
    while (wait && status.used().tokens() > sessions.evacuate()) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(POLL_MILLIS));
      status = desk.ask(Scheduler::status);
      if (!status.pauses().contains(Pause.DRAINING)) {
        sessions.cancelEvacuation();
        throw new Refusal(ErrorCode.CANCELLED, "the server was resumed before it had drained");
      }
    }
    int left = status.used().tokens();
    int unstored = wait ? sessions.storeResults() : 0;
    if (unstored > 0) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server has drained, but a restart would lose results that wait for their clients: "
              + unstored
              + " cannot be stored; see the server's log");
    }
    return Reply.headed("server is draining: it admits no new session (succeeded)")
        .note(left == 0 ? "no session is left" : "sessions that are still open: " + left)
        .note("this lasts until resume, or until the server restarts")
        .fact("draining", true)
        .fact("activeClients", left)
        .fact("survivesRestart", false);
  }

  private Reply resume(Invocation invocation) {
    invocation.requireNoArguments();
    Reply reply =
        Reply.headed("server resumed (succeeded)")
            .note("a restarted server is not draining either");
    sessions.cancelEvacuation();
    for (Pause pause : setDraining(false).pauses()) {
      reply.warn("it admits no new session yet: it is " + pause.description());
    }
    return reply.fact("draining", false).fact("survivesRestart", true);
  }

  private NodeStatus setDraining(boolean draining) {
    return desk.ask(
        scheduler -> {
          scheduler.pause(Pause.DRAINING, draining);
          return scheduler.status();
        });
  }
}
