package coptcluster.server.session;

import coptcluster.engine.Engine;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.callback.CallbackAnswer;
import coptcluster.model.callback.CallbackQuestion;
import coptcluster.model.packed.CallbackPacking;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.CallbackMessages;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.worker.QuestionRelay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One solve. It is the monitor of its own run, and turns what it hears into events. */
public final class Job implements Monitor, QuestionRelay {
  private static final Duration STUCK_AFTER = Duration.ofSeconds(5);
  private static final int MAX_LINE_CHARS = 8_192;
  private static final int MAX_EVENT_CHARS = 1 << 16;

  private final String id;
  private final long retryKey;
  private final Lease lease;
  private final Caller caller;
  private final Duration waited;
  private final Spool spool;
  private final StopSignal stop = new StopSignal();
  private final JobEvents events = new JobEvents();
  private final Questions questions = new Questions(stop);
  private final long startNanos = System.nanoTime();
  private volatile EngineVersion engine;
  private volatile long stopNanos;
  private volatile boolean running = true;
  private volatile MemoryUse memoryUse = MemoryUse.UNKNOWN;
  private volatile double memoryLimit = Double.NaN;
  private volatile long nonzeros;
  private volatile @Nullable Job outer;
  private volatile String modelName = "";
  private volatile Consumer<String> logCopy = line -> {};
  private volatile @Nullable Progress latestProgress;

  Job(String id, long retryKey, Lease lease, Caller caller, Duration waited, Spool spool) {
    this.waited = waited;
    this.id = id;
    this.retryKey = retryKey;
    this.lease = lease;
    this.engine = lease.engine();
    this.caller = caller;
    this.spool = spool;
    stop.whenRaised(() -> stopNanos = System.nanoTime());
  }

  public String id() {
    return id;
  }

  /** The model's own name, or else its file's. Empty if neither is known. */
  public String modelName() {
    return modelName;
  }

  void setModelName(String name) {
    modelName = name;
  }

  /** The figures that its engine reported last. */
  public Optional<Progress> latestProgress() {
    return Optional.ofNullable(latestProgress);
  }

  /** Gives each further line of its log to a reader, which must not block, in place of the last. */
  public void copyLogTo(Consumer<String> reader) {
    logCopy = reader;
  }

  public Lease lease() {
    return lease;
  }

  public Caller caller() {
    return caller;
  }

  /** The reason that it is raised with reaches the client as "stopped by". */
  public StopSignal stop() {
    return stop;
  }

  /** Who or what stopped it; empty if it ran to its end, whoever asked it to stop meanwhile. */
  public Optional<StopReason> stopReason(SolveStatus status) {
    return status == SolveStatus.INTERRUPTED || status == SolveStatus.MEMLIMIT
        ? stop.reason()
        : Optional.empty();
  }

  /** The words of {@link #stopReason}, or none. */
  public String stoppedBy(SolveStatus status) {
    return stopReason(status).map(StopReason::text).orElse("");
  }

  /** The session's engine, or the one that has taken the task in its place. */
  public EngineVersion engine() {
    return engine;
  }

  /** The engine that gave this result. */
  public String engineOf(Summary summary) {
    return summary.engine().isEmpty() ? engine.toString() : summary.engine();
  }

  /** For a session's first job, how long the session waited for its token. */
  public Duration waited() {
    return waited;
  }

  public Duration age() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  public boolean isRunning() {
    return running;
  }

  /** Whether it was told to stop a good while ago and runs on. It keeps its token meanwhile. */
  public boolean isStuck() {
    return running && stopNanos != 0 && System.nanoTime() - stopNanos > STUCK_AFTER.toNanos();
  }

  public MemoryUse memoryUse() {
    return memoryUse;
  }

  /** The limit in force, in MB; NaN without one. */
  public double memoryLimit() {
    return memoryLimit;
  }

  public void setMemoryLimit(double megabytes) {
    memoryLimit = megabytes;
  }

  /** 0 unless the problem was loaded into this process. */
  public long nonzeros() {
    return nonzeros;
  }

  /** How long its open question has waited for the client's callback. */
  public Optional<Duration> callbackWait() {
    return questions.waited();
  }

  /** The job in whose callback this one runs, as long as that has not ended. */
  public Optional<Job> outer() {
    return Optional.ofNullable(outer).filter(Job::isRunning);
  }

  void setOuter(@Nullable Job waiting) {
    outer = waiting;
  }

  Questions questions() {
    return questions;
  }

  long retryKey() {
    return retryKey;
  }

  JobEvents events() {
    return events;
  }

  void markEnded() {
    running = false;
  }

  @Override
  public void log(List<String> lines) {
    Wire.LogLines.Builder batch = Wire.LogLines.newBuilder();
    int chars = 0;
    for (String line : lines) {
      if (chars > MAX_EVENT_CHARS) {
        events.add(Wire.JobEvent.newBuilder().setLog(batch), null);
        batch = Wire.LogLines.newBuilder();
        chars = 0;
      }
      String kept = line.length() > MAX_LINE_CHARS ? line.substring(0, MAX_LINE_CHARS) : line;
      batch.addLines(kept);
      logCopy.accept(kept);
      chars += kept.length() + 1;
    }
    events.add(Wire.JobEvent.newBuilder().setLog(batch), null);
  }

  @Override
  public void progress(Progress progress) {
    latestProgress = progress;
    events.add(Wire.JobEvent.newBuilder().setProgress(Messages.toWire(progress)), null);
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    latestProgress = progress;
    events.add(
        Wire.JobEvent.newBuilder()
            .setIncumbent(Messages.toWire(progress))
            .setEngine(engine.toString()),
        keep(solution));
  }

  @Override
  public Optional<CallbackAnswer> ask(CallbackQuestion question, double seconds) {
    Wire.CallbackQuestion head = CallbackMessages.toWire(question).build();
    return questions
        .ask(head, CallbackPacking.pack(question), seconds, Optional.empty())
        .map(
            answer -> {
              try (answer) {
                return answer.unpack();
              }
            });
  }

  @Override
  public Optional<Answer> relay(
      Wire.CallbackQuestion question, Payload arrays, double seconds, Engine waiting) {
    return questions.ask(question, arrays, seconds, Optional.of(waiting));
  }

  @Override
  public void abandon() {
    questions.abandon();
  }

  @Override
  public void handedTo(EngineVersion other) {
    engine = other;
  }

  @Override
  public void loaded(long count) {
    nonzeros = count;
  }

  @Override
  public void memory(MemoryUse use) {
    memoryUse = use;
  }

  /** A hold on a solution, on disk if it is large. A full disk must not cost a solution. */
  Payload keep(Payload solution) {
    try {
      return spool.keep(solution);
    } catch (IOException e) {
      return solution.retain();
    }
  }
}
