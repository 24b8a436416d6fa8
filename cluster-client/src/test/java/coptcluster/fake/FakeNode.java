package coptcluster.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.callback.CallbackAnswer;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.CallbackPacking;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.ResultBytes;
import coptcluster.protocol.Wire;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A node that speaks the protocol of sessions, and plays a script for each job that it starts. */
public final class FakeNode {
  private static final int DATA_BYTES = 1_000;

  /** A job that has started. */
  public static final class Job {
    public final Wire.Solve solve;
    public final ByteString model;
    public final ByteString start;
    public boolean interrupted;

    /** One for each question, in order. */
    public final List<CallbackAnswer> answers = new ArrayList<>();

    private final String id;
    private Script script;

    /** The request that follows it. */
    private long requestId;

    private Job(String id, Wire.Solve solve, ByteString model, ByteString start, Script script) {
      this.id = id;
      this.solve = solve;
      this.model = model;
      this.start = start;
      this.script = script;
    }

    public Bundle startArrays() {
      return arrays(start);
    }

    private Optional<Script.Question> openQuestion() {
      return script.questions().stream().skip(answers.size()).findFirst();
    }

    public boolean startsFrom(double objective) {
      return start.equals(Script.bytes(Script.solution(objective)));
    }
  }

  private static final class Session {
    final Map<Long, ByteString> blobs = new HashMap<>();
    final Map<Long, Long> sizes = new HashMap<>();
    Job job;
    boolean ended;

    /** The latest of those that ran within it. */
    Job inner;

    Optional<Job> find(long retryKey) {
      return Stream.of(job, inner)
          .filter(each -> each != null && each.solve.getRetryKey() == retryKey)
          .findAny();
    }
  }

  public final ServerAddress address;
  public final List<Job> jobs = new ArrayList<>();
  public final List<String> abandoned = new ArrayList<>();
  public FakeLink.Path path = FakeLink.Path.CLEAR;

  /** Off, it sends each cut event whole, as release 0.1.0 does. */
  public boolean resumesEvents = true;

  public List<String> capabilities = List.of(Protocol.CALLBACKS);

  /** Off, every lost link loses its session. */
  public boolean resumesSessions = true;

  /** The best solution that has reached the other side whole. */
  public double bestDelivered = Double.NEGATIVE_INFINITY;

  public int links;
  public int tokens = Integer.MAX_VALUE;

  /** On, a request for a session gets a place in a queue that never moves. */
  public boolean queues;

  private final Clock clock;
  private final Deque<Script> scripts;
  private final Map<String, Session> sessions = new HashMap<>();
  private final Map<FakeLink, String> sessionOfLink = new HashMap<>();
  private FakeLink latest;
  private int sessionsOpened;
  private long awayUntil;
  private boolean portClosed;

  /** The last script serves all further jobs. */
  public FakeNode(String host, Clock clock, Script... scripts) {
    this.address = new ServerAddress(host, 1);
    this.clock = clock;
    this.scripts = new ArrayDeque<>(List.of(scripts));
  }

  public static Dialler dialler(FakeNode... nodes) {
    return (address, notices) ->
        Arrays.stream(nodes)
            .filter(node -> node.address.equals(address))
            .findAny()
            .orElseThrow()
            .connect();
  }

  private FakeLink connect() throws IOException {
    if (clock.millis() < awayUntil) {
      throw portClosed ? new ConnectException("Connection refused") : new SocketTimeoutException();
    }
    assertThat(++links).as("the links of a loop that should have ended").isLessThan(1_000);
    latest = new FakeLink((link, frame) -> path.cuts(link, frame), this::serve);
    latest.capabilities = capabilities;
    return latest;
  }

  /** Cuts the latest link now. */
  public void cut() {
    FakeLink.Path usual = path;
    path = (link, frame) -> true;
    latest.answer(Messages.HEARTBEAT.toBuilder());
    path = usual;
  }

  /** Its present sessions start no more jobs, as after their client's absence. */
  public void endSessions() {
    sessions.values().forEach(session -> session.ended = true);
  }

  public int blobCount() {
    return sessions.values().stream().mapToInt(session -> session.blobs.size()).sum();
  }

  /** It forgets its sessions, and its port is closed for so long. */
  public void restart(Duration down) {
    sessions.clear();
    closePort(down);
  }

  /** It goes on, but new links get no answer for so long. */
  public void cutOff(Duration time) {
    awayUntil = clock.millis() + time.toMillis();
    portClosed = false;
  }

  /** Like a restart, but the sessions' results are stored. */
  public void closePort(Duration down) {
    awayUntil = clock.millis() + down.toMillis();
    portClosed = true;
  }

  public Set<String> sessions() {
    return sessions.keySet();
  }

  private void serve(FakeLink link, Wire.Frame frame) {
    long id = frame.getRequestId();
    Session session = sessions.get(sessionOfLink.get(link));
    switch (frame.getBodyCase()) {
      case OPEN_SESSION -> open(link, id, frame.getOpenSession());
      case RESUME_SESSION ->
          begin(link, id, resumesSessions ? frame.getResumeSession().getSessionId() : "");
      case CLOSE_SESSION -> {
        sessions.remove(sessionOfLink.get(link));
        link.answer(Messages.done(id).toBuilder());
      }
      case UPLOAD -> {
        Wire.Upload upload = frame.getUpload();
        session.sizes.put(upload.getBlobId(), upload.getSize());
        for (Wire.Piece piece : upload.getPiecesList()) {
          int from = (int) piece.getCopyOffset();
          ByteString base = session.blobs.getOrDefault(upload.getBaseId(), ByteString.EMPTY);
          session.blobs.merge(
              upload.getBlobId(),
              base.substring(from, from + (int) piece.getCopyLength()).concat(piece.getData()),
              ByteString::concat);
        }
      }
      case DROP -> {
        frame.getDrop().getBlobIdsList().forEach(session.blobs::remove);
        frame.getDrop().getAbandonedList().forEach(each -> abandoned.add(each.getSessionId()));
      }
      case SOLVE -> solve(link, id, session, frame.getSolve());
      case INTERRUPT ->
          session.find(frame.getInterrupt().getRetryKey()).ifPresent(job -> interrupt(link, job));
      case CALLBACK_ANSWER -> takeAnswer(link, session, frame.getCallbackAnswer());
      case ATTACH -> {
        Wire.Attach attach = frame.getAttach();
        play(
            link,
            id,
            jobs.get(0),
            resumesEvents ? attach.getAfterSequence() : 0,
            attach.getPartialSequence(),
            attach.getPartialBytes());
      }
      default -> throw new AssertionError(frame);
    }
  }

  private void open(FakeLink link, long id, Wire.OpenSession request) {
    if (request.getLendersCount() > 0) {
      dismiss(request.getLenders(0).getSessionId());
    }
    if (queues && request.getLendersCount() == 0) {
      link.answer(
          Messages.frame(id).setQueued(Wire.Queued.newBuilder().setPlace(1).setQueueSize(1)));
    } else if (sessions.size() >= tokens) {
      refuse(link, id, ErrorCode.NO_TOKEN);
    } else {
      String opened = address.host() + ++sessionsOpened;
      sessions.put(opened, new Session());
      begin(link, id, opened);
    }
  }

  private void dismiss(String lender) {
    sessions.remove(lender);
    sessionOfLink.forEach(
        (link, session) -> {
          if (session.equals(lender)) {
            link.dismiss(new Refusal(ErrorCode.SESSION_ENDED, "the session has lent its token"));
          }
        });
  }

  private void interrupt(FakeLink link, Job job) {
    job.interrupted = true;
    job.openQuestion()
        .ifPresent(
            open -> {
              job.script = job.script.stoppedAt(open);
              playEvents(link, job.requestId, job, open.afterEvents(), 0, 0);
            });
  }

  private void takeAnswer(FakeLink link, Session session, Wire.CallbackAnswer answer) {
    assertThat(answer.getBlobId() == 0 || has(session, answer.getBlobId())).isTrue();
    ByteString added = session.blobs.remove(answer.getBlobId());
    Job job = session.find(answer.getRetryKey()).orElseThrow();
    Script.Question open = job.openQuestion().orElse(null);
    if (open != null && open.header().getNumber() == answer.getNumber()) {
      job.answers.add(
          CallbackPacking.answer(
              arrays(added == null ? ByteString.EMPTY : added), answer.getInterrupt()));
      if (answer.getInterrupt()) {
        job.script = job.script.stoppedAt(open);
      }
      playEvents(link, job.requestId, job, open.afterEvents(), 0, 0);
    }
  }

  private static Bundle arrays(ByteString bytes) {
    try (PayloadWriter writer = ResultBytes.writer(bytes.size())) {
      writer.write(bytes.asReadOnlyByteBuffer());
      return ResultBytes.arrays(writer.finish());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void begin(FakeLink link, long id, String session) {
    if (!sessions.containsKey(session)) {
      refuse(link, id, ErrorCode.SESSION_ENDED);
      return;
    }
    sessionOfLink.put(link, session);
    link.answer(
        Messages.frame(id)
            .setSessionOpened(
                Wire.SessionOpened.newBuilder()
                    .setSessionId(session)
                    .setNode(address.toString())
                    .setEngine("highs")
                    .setEngineVersion("1")));
  }

  private static void refuse(FakeLink link, long id, ErrorCode code) {
    link.answer(Messages.failure(id, new Refusal(code, code.name())).toBuilder());
  }

  private void solve(FakeLink link, long id, Session session, Wire.Solve solve) {
    Job job = session.find(solve.getRetryKey()).orElse(null);
    if (job == null && session.ended) {
      link.dismiss(new Refusal(ErrorCode.SESSION_ENDED, "the session was ended by OrphanLimit"));
      return;
    } else if (job == null) {
      if (!has(session, solve.getModelId())
          || (solve.getStartId() != 0 && !has(session, solve.getStartId()))) {
        refuse(link, id, ErrorCode.NOT_FOUND);
        return;
      }
      job =
          new Job(
              sessionOfLink.get(link) + "-" + (jobs.size() + 1),
              solve,
              session.blobs.get(solve.getModelId()),
              session.blobs.getOrDefault(solve.getStartId(), ByteString.EMPTY),
              scripts.size() > 1 ? scripts.remove() : scripts.element());
      jobs.add(job);
      if (solve.getWithinKey() == 0) {
        session.job = job;
      } else {
        assertThat(solve.getWithinKey()).isEqualTo(session.job.solve.getRetryKey());
        session.inner = job;
      }
    }
    play(
        link,
        id,
        job,
        solve.getAfterSequence(),
        solve.getPartialSequence(),
        solve.getPartialBytes());
  }

  private static boolean has(Session session, long blob) {
    return session.blobs.containsKey(blob)
        && session.blobs.get(blob).size() == session.sizes.get(blob);
  }

  private void play(
      FakeLink link, long id, Job job, long after, long partialSequence, long partialBytes) {
    link.answer(Messages.frame(id).setJobStarted(Wire.JobStarted.newBuilder().setJobId(job.id)));
    job.requestId = id;
    playEvents(link, id, job, after, partialSequence, partialBytes);
  }

  /** Plays up to the question that is open, or to the end. */
  private void playEvents(
      FakeLink link, long id, Job job, long after, long partialSequence, long partialBytes) {
    Optional<Script.Question> open = job.openQuestion();
    int end = open.map(Script.Question::afterEvents).orElse(job.script.steps().size());
    for (Script.Step step : job.script.steps().subList((int) after, end)) {
      int offset =
          resumesEvents && step.event().getSequence() == partialSequence ? (int) partialBytes : 0;
      link.answer(
          Messages.frame(id)
              .setJobEvent(
                  step.event().toBuilder()
                      .setDataOffset(offset)
                      .setData(part(step.arrays(), offset))));
      while ((offset += DATA_BYTES) < step.arrays().size()) {
        link.answer(
            Messages.frame(id)
                .setData(Wire.Data.newBuilder().setData(part(step.arrays(), offset))));
      }
      if (!link.isLost() && !step.arrays().isEmpty()) {
        Wire.JobEvent event = step.event();
        Wire.Figures figures =
            event.hasResult() ? event.getResult().getFigures() : event.getIncumbent();
        bestDelivered = Math.max(bestDelivered, figures.getObjective());
      }
    }
    open.ifPresent(question -> ask(link, id, question));
  }

  private static void ask(FakeLink link, long id, Script.Question question) {
    ByteString arrays = question.arrays();
    link.answer(
        Messages.frame(id)
            .setCallbackQuestion(question.header().toBuilder().setData(part(arrays, 0))));
    for (int offset = DATA_BYTES; offset < arrays.size(); offset += DATA_BYTES) {
      link.answer(Messages.frame(id).setData(Wire.Data.newBuilder().setData(part(arrays, offset))));
    }
  }

  private static ByteString part(ByteString arrays, int offset) {
    return arrays.substring(offset, Math.min(arrays.size(), offset + DATA_BYTES));
  }
}
