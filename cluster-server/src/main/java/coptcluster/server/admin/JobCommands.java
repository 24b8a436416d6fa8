package coptcluster.server.admin;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.StopReason;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchCommands;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.Request;
import coptcluster.server.session.AllocationView;
import coptcluster.server.session.Job;
import coptcluster.server.session.SessionView;
import coptcluster.server.session.Sessions;
import coptcluster.server.tree.TreeQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code getjobs}, and the commands that stop what it lists. */
public final class JobCommands {
  private static final Logger LOG = LoggerFactory.getLogger(JobCommands.class);

  /** The manual's columns, then ours. */
  private static final List<String> HEADER =
      List.of(
          "ThreadID",
          "Duration(s)",
          "MemUsage(MB)",
          "MemPeak(MB)",
          "MemLimit(MB)",
          "ClientID",
          "State",
          "Engine",
          "JobID",
          "SessionID",
          "Tokens",
          "Callback(s)");

  private final Sessions sessions;
  private final EndSessionCommand endSession;

  public JobCommands(Sessions sessions, TokenDesk desk, TreeQueries tree, BatchCommands batch) {
    this.sessions = sessions;
    endSession = new EndSessionCommand(sessions, desk, tree, batch);
  }

  /** Call it once {@code deluser} has been registered. */
  public void register(Commands commands) {
    endSession.register(commands);
    commands.register("getjobs", this::jobs);
    commands.register("interrupt", this::interrupt);
  }

  private Reply jobs(Invocation invocation) {
    invocation.requireNoArguments();
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    List<Map<String, @Nullable Object>> facts = new ArrayList<>();
    for (SessionView session : sessions.views()) {
      String jobId = session.job() == null ? null : session.job().id();
      MemoryUse use = session.job() == null ? MemoryUse.UNKNOWN : session.job().memoryUse();
      Long used = whole(use.megabytes());
      Long peak = whole(use.peakMegabytes());
      Long limit = session.job() == null ? null : whole(session.job().memoryLimit());
      Optional<Duration> wait = Optional.ofNullable(session.job()).flatMap(Job::callbackWait);
      String sessionId = session.lease().request().id();
      String client = Reply.word(session.caller().who().toString());
      rows.add(
          List.of(
              Long.toString(session.number()),
              Long.toString(session.duration().toSeconds()),
              Objects.toString(used, "-"),
              Objects.toString(peak, "-"),
              Objects.toString(limit, "-"),
              client,
              session.state(),
              session.lease().engine().toString(),
              jobId == null ? "-" : jobId,
              sessionId,
              "1",
              wait.map(time -> Long.toString(time.toSeconds())).orElse("-")));
      Map<String, @Nullable Object> fact = new LinkedHashMap<>();
      fact.put("threadId", session.number());
      fact.put("seconds", session.duration().toMillis() / 1000.0);
      fact.put("memUsageMegabytes", used);
      fact.put("memPeakMegabytes", peak);
      fact.put("memLimitMegabytes", limit);
      fact.put("client", session.caller().who().toString());
      fact.put("address", session.caller().who().address());
      fact.put("state", session.state());
      fact.put("engine", session.lease().engine().name());
      fact.put("engineVersion", session.lease().engine().version());
      fact.put("job", jobId);
      fact.put("session", sessionId);
      fact.put("callbackSeconds", wait.map(time -> time.toMillis() / 1000.0).orElse(null));
      fact.put("innerJob", session.inner() == null ? null : session.inner().id());
      facts.add(fact);
    }
    List<AllocationView> allocations = sessions.allocations();
    allocations.forEach(allocation -> rows.add(row(allocation)));
    return Reply.headed("job info")
        .table(rows)
        .fact("jobs", facts)
        .fact("allocations", allocations.stream().map(JobCommands::facts).toList());
  }

  private static List<String> row(AllocationView allocation) {
    Request request = allocation.lease().request();
    return List.of(
        Long.toString(allocation.number()),
        Long.toString(allocation.duration().toSeconds()),
        "-",
        "-",
        "-",
        Reply.word(request.who().toString()),
        "allocation",
        allocation.lease().engine().toString(),
        "-",
        request.sessionId(),
        Integer.toString(request.requirements().tokens()),
        "-");
  }

  private static Map<String, Object> facts(AllocationView allocation) {
    Request request = allocation.lease().request();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("threadId", allocation.number());
    facts.put("seconds", allocation.duration().toMillis() / 1000.0);
    facts.put("client", request.who().toString());
    facts.put("address", request.who().address());
    facts.put("session", request.sessionId());
    facts.put("tokens", request.requirements().tokens());
    return facts;
  }

  private static @Nullable Long whole(double megabytes) {
    return Double.isNaN(megabytes) ? null : Math.round(megabytes);
  }

  private Reply interrupt(Invocation invocation) {
    String target = invocation.argument("a ThreadID or a JobID from getjobs");
    SessionView session =
        sessions.views().stream()
            .filter(
                view ->
                    target.equals(Long.toString(view.number()))
                        || view.lease().request().batchJob().filter(target::equals).isPresent()
                        || view.jobs().stream().anyMatch(job -> target.equals(job.id())))
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.NOT_FOUND,
                        "no session or running job is called " + target + "; getjobs lists them"));
    Job job = session.job();
    if (job == null) {
      return Reply.headed("session " + target + " is idle: there is nothing to interrupt")
          .fact("interrupted", false);
    }
    StopReason reason = StopReason.by(EndSessionCommand.administrator(invocation));
    session.jobs().forEach(each -> each.stop().raise(reason));
    LOG.info("{} interrupted job {}", invocation.caller(), job.id());
    return Reply.headed("server interrupted job " + job.id() + " (succeeded)")
        .fact("interrupted", true)
        .fact("job", job.id());
  }
}
