package coptcluster.server.compound;

import coptcluster.link.Clock;
import coptcluster.model.Progress;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Strategy.Wish;
import coptcluster.settings.Notice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt at a compound job: it finds tokens for what a {@link Strategy} wishes, and tells it
 * what its parts do. Each part runs on a thread of its own, and this object's lock gives the
 * strategy one call at a time.
 */
public final class CompoundRun implements Crew {
  private static final Logger LOG = LoggerFactory.getLogger(CompoundRun.class);
  private static final long TICK_MILLIS = 100;
  private static final long TELL_WAIT_MILLIS = 2_000;

  /** After a request has been denied, since the next would most likely be too. */
  static final long DENIED_PAUSE_MILLIS = 5_000;

  private static final StopReason OVER = StopReason.by("the end of the job that it was part of");

  /** Takes the states that a strategy shows, and those that it wants stored. */
  @FunctionalInterface
  public interface StateKeeper {
    StateKeeper NONE = (state, store) -> {};

    void take(CompoundState state, boolean store);
  }

  /** What a run works with. {@code threads} has as many as it takes. */
  public record Setting(
      TokenSource source, Monitor monitor, StateKeeper keeper, Clock clock, Executor threads) {}

  /** A part that has a token. */
  private static final class Part {
    final int number;
    final Token token;
    final Assignment assignment;
    final StopSignal stop = new StopSignal();
    boolean spare;

    Part(int number, Token token, Assignment assignment, boolean spare) {
      this.number = number;
      this.token = token;
      this.assignment = assignment;
      this.spare = spare;
    }
  }

  private final Setting setting;
  private final long startMillis;
  private final List<Waiting> waiting = new ArrayList<>();
  private final List<Part> running = new ArrayList<>();
  private final Map<String, Long> deniedMillis = new HashMap<>();

  /** Null before the run, and once it is over. */
  private @Nullable Strategy strategy;

  private @Nullable Token idle;
  private @Nullable RuntimeException fault;
  private boolean stopping;
  private int parts;
  private long busyMillis;
  private String toldReason = "";

  public CompoundRun(Setting setting) {
    this.setting = setting;
    startMillis = setting.clock.millis();
  }

  /**
   * Blocks until the strategy has an outcome, and closes it. A lent token is idle again by then.
   *
   * @throws Refusal if the job has failed
   */
  public synchronized Outcome run(Strategy chosen, Token own, StopSignal stop) {
    strategy = chosen;
    idle = own;
    // The signal may be raised under other locks, so this one is taken on another thread.
    stop.whenRaised(() -> setting.threads.execute(this::wake));
    stop.whenForced(() -> setting.threads.execute(() -> forceAll(stop.reason().orElseThrow())));
    try (chosen) {
      while (true) {
        if (fault != null) {
          throw fault;
        } else if (stop.isRaised() && !stopping) {
          stopping = true;
          chosen.stop(stop.reason().orElseThrow());
          running.forEach(part -> part.stop.raise(stop.reason().orElseThrow()));
        }
        Optional<Outcome> outcome = chosen.outcome();
        if (outcome.isPresent()) {
          return outcome.get();
        }
        offerOwn();
        keepOne();
        request(stopping ? List.of() : chosen.wishes());
        explainWait();
        pause();
      }
    } finally {
      finish();
    }
  }

  private void finish() {
    strategy = null;
    request(List.of());
    forceAll(OVER);
    while (running.stream().anyMatch(part -> part.token.isLent())) {
      pause();
    }
    if (idle != null) {
      setting.threads.execute(idle::decline);
    }
  }

  private synchronized void forceAll(StopReason reason) {
    running.forEach(part -> part.stop.force(reason));
  }

  private synchronized void wake() {
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  private void pause() {
    try {
      wait(TICK_MILLIS);
    } catch (InterruptedException e) {
      throw new IllegalStateException("nothing interrupts a job's thread", e);
    }
  }

  private void offerOwn() {
    Token own = idle;
    if (own == null) {
      return;
    }
    Optional<Part> part = assign(own, false);
    if (part.isPresent()) {
      setting.threads.execute(() -> work(part.get()));
      idle = null;
    } else if (!own.isLent()) {
      idle = null;
      setting.threads.execute(own::decline);
    }
  }

  /** If all that runs could be made to give way, hours of search could be lost at once. */
  private void keepOne() {
    if (!stopping && !running.isEmpty() && running.stream().allMatch(part -> part.spare)) {
      running.get(0).spare = false;
      running.get(0).token.keep();
    }
  }

  /** Says why nothing runs, once that is more than the step from one part to the next. */
  private void explainWait() {
    if (!running.isEmpty() || waiting.isEmpty()) {
      busyMillis = setting.clock.millis();
      toldReason = "";
    } else if (setting.clock.millis() - busyMillis >= TELL_WAIT_MILLIS) {
      String reason = waiting.get(0).pending.reason();
      if (!reason.isEmpty() && !reason.equals(toldReason)) {
        toldReason = reason;
        setting.monitor.log(List.of(Notice.info("waiting for a token: " + reason).toString()));
      }
    }
  }

  /** Makes the waiting requests match the wishes. Those that stay keep their places. */
  private void request(List<Wish> wishes) {
    List<Waiting> surplus = new ArrayList<>(waiting);
    for (Wish wish : wishes) {
      Optional<Waiting> made =
          surplus.stream().filter(each -> each.wish.engine().equals(wish.engine())).findFirst();
      Long denied = deniedMillis.get(wish.engine());
      if (made.isPresent()) {
        surplus.remove(made.get());
      } else if (denied == null || setting.clock.millis() - denied >= DENIED_PAUSE_MILLIS) {
        Waiting request = new Waiting(wish);
        request.pending = setting.source.request(wish, request);
        waiting.add(request);
      }
    }
    waiting.removeAll(surplus);
    surplus.forEach(request -> request.pending.withdraw());
  }

  private final class Waiting implements TokenSource.Taker {
    final Wish wish;
    TokenSource.Pending pending = () -> {};

    Waiting(Wish wish) {
      this.wish = wish;
    }

    @Override
    public void take(Token token) {
      Optional<Part> part;
      synchronized (CompoundRun.this) {
        part = waiting.remove(this) ? assign(token, wish.spare()) : Optional.empty();
        wake();
      }
      part.ifPresentOrElse(CompoundRun.this::work, token::decline);
    }

    @Override
    public void denied(String cause) {
      synchronized (CompoundRun.this) {
        if (waiting.remove(this)
            && deniedMillis.put(wish.engine(), setting.clock.millis()) == null) {
          String line = "the job goes on without a further token: " + cause.replace("\n", "; ");
          setting.monitor.log(List.of(Notice.warning(line).toString()));
        }
      }
    }
  }

  private Optional<Part> assign(Token token, boolean spare) {
    int number = ++parts;
    List<Assignment> given = new ArrayList<>();
    if (!stopping) {
      tell(listener -> listener.assign(number, token.location()).ifPresent(given::add));
    }
    Optional<Part> part =
        given.stream().findFirst().map(each -> new Part(number, token, held(each), spare));
    part.ifPresent(running::add);
    return part;
  }

  /** A part may outlast the job by a moment, and must not itself be a race. */
  private static Assignment held(Assignment assignment) {
    Task task = assignment.task();
    task.model().retain();
    if (task.start() != null) {
      task.start().retain();
    }
    return new Assignment(assignment.name(), task.withParameters(task.parameters().forOneSolve()));
  }

  private void work(Part part) {
    Token.End end = new Token.End.Lost("the server has a fault; see its log");
    try (Payload unusedModel = part.assignment.task().model();
        Payload unusedStart = part.assignment.task().start()) {
      end = part.token.run(part.assignment, new PartMonitor(part), part.stop);
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("internal error in {}: {}", part.assignment.name(), e.toString(), e);
    } finally {
      conclude(part, end);
    }
  }

  private synchronized void conclude(Part part, Token.End end) {
    running.remove(part);
    if (part.token.isLent()) {
      idle = part.token;
    }
    if (end instanceof Token.End.Ended ended) {
      if (strategy == null) {
        ended.outcome().close();
      }
      tell(listener -> listener.ended(part.number, ended.outcome()));
    } else if (end instanceof Token.End.Failed failed) {
      tell(listener -> listener.failed(part.number, failed.cause()));
    } else if (end instanceof Token.End.Lost lost) {
      tell(listener -> listener.lost(part.number, lost.cause()));
    }
    wake();
  }

  /** What the strategy throws ends the job, on the job's own thread. */
  private synchronized void tell(Consumer<Strategy> news) {
    try {
      if (strategy != null) {
        news.accept(strategy);
      }
    } catch (RuntimeException e) {
      fault = fault == null ? e : fault;
    }
  }

  private final class PartMonitor implements Monitor {
    private final int part;
    private volatile String engine;

    PartMonitor(Part part) {
      this.part = part.number;
      engine = part.token.location().engine().toString();
    }

    @Override
    public void handedTo(EngineVersion other) {
      engine = other.toString();
    }

    @Override
    public void log(List<String> lines) {
      tell(listener -> listener.log(part, lines));
    }

    @Override
    public void progress(Progress figures) {
      tell(listener -> listener.progress(part, figures));
    }

    @Override
    public void incumbent(Progress figures, Payload solution) {
      tell(listener -> listener.incumbent(part, figures, engine, solution));
    }
  }

  @Override
  public double seconds() {
    return (setting.clock.millis() - startMillis) / 1e3;
  }

  @Override
  public boolean hasIdleToken() {
    return idle != null;
  }

  @Override
  public Monitor monitor() {
    return setting.monitor;
  }

  @Override
  public void stop(int part, StopReason reason) {
    running.stream().filter(each -> each.number == part).forEach(each -> each.stop.raise(reason));
  }

  @Override
  public void show(CompoundState state) {
    setting.keeper.take(state, false);
  }

  @Override
  public void keep(CompoundState state) {
    setting.keeper.take(state, true);
  }
}
