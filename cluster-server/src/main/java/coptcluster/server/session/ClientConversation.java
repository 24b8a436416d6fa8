package coptcluster.server.session;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.engine.Engine;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Inbox;
import coptcluster.server.network.Owner;
import coptcluster.server.network.Peer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves one connection in the client's role: it may wait for a session, and then use it. */
final class ClientConversation implements Conversation {
  /** {@code close()} waits this long for a solve that will not stop, and is then told so. */
  private static final long CLOSE_PATIENCE_SECONDS = 30;

  private static final Wire.Failure STILL_SOLVING =
      Messages.toWire(
          new Refusal(
              ErrorCode.INTERNAL, "the solver has not stopped; the token is freed when it does"));

  private final Peer peer;
  private final Sessions sessions;
  private final SessionContext context;
  private @Nullable ClientRequest pending;
  private @Nullable Session session;
  private @Nullable EventPump pump;
  private @Nullable EventPump innerPump;
  private @Nullable Inbox descriptions;
  private @Nullable Job attached;
  private boolean attaching;
  private boolean closed;

  ClientConversation(Peer peer, Sessions sessions, SessionContext context) {
    this.peer = peer;
    this.sessions = sessions;
    this.context = context;
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    long id = frame.getRequestId();
    switch (frame.getBodyCase()) {
      case OPEN_SESSION -> open(id, frame.getOpenSession());
      case RESUME_SESSION -> {
        requireNoSession();
        begin(id, sessions.resume(frame.getResumeSession(), peer));
      }
      case CLOSE_SESSION -> close(id);
      case UPLOAD -> session().upload(frame.getUpload());
      case DROP -> {
        session().drop(frame.getDrop());
        sessions.abandoned().add(frame.getDrop().getAbandonedList(), peer.caller());
      }
      case SOLVE -> solve(id, frame.getSolve());
      case INTERRUPT -> interrupt(frame.getInterrupt().getRetryKey());
      case CALLBACK_ANSWER -> session().answer(frame.getCallbackAnswer());
      case DESCRIBE_PARAMETER -> describe(id, frame.getDescribeParameter().getName());
      case KEEP_TOKEN -> keepToken(session().id());
      case ATTACH -> attach(id, frame.getAttach());
      case BODY_NOT_SET ->
          throw new Refusal(
              ErrorCode.UNSUPPORTED, "this server does not know the request; upgrade it");
      default ->
          throw new Refusal(ErrorCode.FORBIDDEN, "a client may not send " + frame.getBodyCase());
    }
  }

  private void open(long id, Wire.OpenSession asked) {
    requireNoSession();
    ClientRequest waiting = new ClientRequest(peer, id, asked, context, sessions.requests());
    pending = waiting;
    waiting.apply(
        sessions.lenders(asked.getLendersList(), peer),
        lease -> {
          pending = null;
          try {
            lease
                .map(granted -> asked.getNamedNoEngine() ? granted.withEngineUnnamed() : granted)
                .ifPresent(
                    granted ->
                        begin(
                            id,
                            sessions.open(
                                granted, peer, asked.getKeepRunning(), waiting.waited())));
          } catch (Refusal refusal) {
            waiting.withdraw(() -> peer.send(Messages.failure(id, refusal)));
          }
        });
  }

  void begin(long id, Sessions.Linked linked) {
    session = linked.session();
    peer.send(Messages.frame(id).setSessionOpened(linked.answer()).build());
  }

  private void close(long id) {
    Runnable answer = () -> peer.send(Messages.done(id));
    if (pending != null) {
      pending.withdraw(answer);
      pending = null;
    } else if (session != null) {
      var unused =
          sessions
              .close(session)
              .thenApply(released -> Messages.done(id))
              .completeOnTimeout(
                  Messages.frame(id).setFailure(STILL_SOLVING).build(),
                  CLOSE_PATIENCE_SECONDS,
                  SECONDS)
              // Through the event loop's queue, so that the job's result goes out first.
              .thenAccept(frame -> peer.execute(() -> peer.send(frame)));
    } else {
      answer.run();
    }
  }

  private void solve(long id, Wire.Solve solve) {
    Session asked = session();
    if (solve.getOrder().getCallbackContexts() != 0 && !peer.can(Protocol.CALLBACKS)) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a solve with a callback needs a client with the capability \"callbacks\"; upgrade the client");
    }
    asked.solve(
        solve,
        job -> peer.runOnLoop(() -> follow(id, job, solve)),
        refusal -> {
          if (refusal.code() == ErrorCode.SESSION_ENDED && !asked.isRevoked()) {
            peer.dismiss(refusal); // Which tells the client to open a new one.
          } else {
            peer.send(Messages.failure(id, refusal));
          }
        });
  }

  private void keepToken(String sessionId) {
    context.desk().execute(scheduler -> scheduler.keepToken(sessionId));
  }

  private void interrupt(long retryKey) {
    if (attached == null) {
      session().interrupt(retryKey);
    } else if (attached.caller().owner().letsChange(peer.caller())) {
      Job job = attached;
      job.stop().raise(StopReason.CLIENT);
      context.blocking().execute(() -> Audit.change(peer.caller().audited(), "cancel " + job.id()));
    } else {
      throw Owner.notYours(attached.id());
    }
  }

  private void attach(long id, Wire.Attach attach) {
    String jobId = attach.getJobId();
    requireNoSession();
    attaching = true;
    if (jobId.length() > Protocol.MAX_NAME_CHARS) {
      throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "that is too long for a job's id");
    } else if (!jobId.startsWith(context.desk().nodeName() + "-")) {
      context.blocking().execute(() -> peer.send(redirect(id, jobId)));
      return;
    }
    Session owner = sessions.findByJob(jobId).orElse(null);
    List<Job> kept = owner == null ? List.of() : owner.jobs();
    Job job = kept.stream().filter(each -> each.id().equals(jobId)).findAny().orElse(null);
    // A job that is closed to the caller gets the same answer as none.
    if (owner == null || job == null || !job.caller().owner().letsRead(peer.caller())) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "this server has no job "
              + jobId
              + " for user "
              + peer.caller().user()
              + "; a result is kept until its client has it, and for [Main] KeepResults at most");
    }
    attached = job;
    // A follower is never asked.
    pump =
        new EventPump(peer, id, job.events(), null, EventPump.Start.of(attach), context.blocking());
    Wire.SessionOpened.Builder where = owner.identity().describe(context.desk());
    start(id, Wire.JobStarted.newBuilder().setJobId(jobId).setSession(where), pump);
  }

  private Wire.Frame redirect(long id, String jobId) {
    return context
        .tree()
        .locate(jobId, peer.caller())
        .map(
            address ->
                Messages.frame(id)
                    .setRedirect(Wire.Redirect.newBuilder().setAddress(address))
                    .build())
        .orElseGet(
            () ->
                Messages.failure(
                    id,
                    new Refusal(
                        ErrorCode.UNREACHABLE,
                        "the node of job "
                            + jobId
                            + " is not in the cluster now; check the id, or try again when that node is back")));
  }

  private void follow(long id, Job job, Wire.Solve solve) {
    boolean inner = solve.getWithinKey() != 0;
    EventPump last = inner ? innerPump : pump;
    if (last != null) {
      last.close();
    }
    if (closed) {
      return;
    }
    Questions questions = solve.getOrder().getCallbackContexts() == 0 ? null : job.questions();
    EventPump next =
        new EventPump(
            peer, id, job.events(), questions, EventPump.Start.of(solve), context.blocking());
    if (inner) {
      innerPump = next;
    } else {
      pump = next;
    }
    start(id, Wire.JobStarted.newBuilder().setJobId(job.id()), next);
  }

  private void start(long id, Wire.JobStarted.Builder started, EventPump events) {
    events.start(Messages.frame(id).setJobStarted(started).build());
  }

  private Stream<EventPump> pumps() {
    return Stream.of(pump, innerPump).filter(Objects::nonNull);
  }

  private void describe(long id, String name) {
    if (!session().hasEngine()) {
      peer.dismiss(
          SessionEnd.by(StopReason.SHUTDOWN).refusal()); // So that the client opens another.
      return;
    }
    Engine engine = session().engine();
    if (name.length() > Protocol.MAX_NAME_CHARS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a parameter's name is over " + Protocol.MAX_NAME_CHARS + " characters");
    }
    descriptions =
        descriptions != null ? descriptions : new Inbox(context.blocking(), peer::setReading);
    descriptions.submit(
        () -> true,
        () -> {
          try {
            peer.send(
                Messages.frame(id)
                    .setParameterDescription(
                        engine
                            .parameter(name)
                            .map(Messages::toWire)
                            .orElse(Wire.ParameterDescription.getDefaultInstance()))
                    .build());
          } catch (Refusal refusal) {
            peer.send(Messages.failure(id, refusal));
          }
        });
  }

  private Session session() {
    if (session == null) {
      throw new Refusal(ErrorCode.PROTOCOL, "this connection has no session");
    }
    return session;
  }

  private void requireNoSession() {
    if (pending != null || session != null || attaching) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "a connection carries one session, or attaches to one job");
    }
  }

  @Override
  public void onWritable() {
    // Not from within the flush that made room, which may be the pump's own.
    pumps().forEach(each -> peer.execute(each::pump));
  }

  @Override
  public void onClosed(Disconnect how) {
    closed = true;
    boolean replaced = session != null && !session.unlink(peer, how);
    pumps().forEach(each -> each.onDisconnect(how == Disconnect.CLOSED && !replaced));
    if (pending != null) {
      pending.withdraw(() -> {});
    }
  }
}
