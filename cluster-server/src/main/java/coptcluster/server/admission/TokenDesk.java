package coptcluster.server.admission;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.node.Scheduler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that owns the {@link Scheduler}, and the way to it from all others. */
public final class TokenDesk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TokenDesk.class);
  private static final Duration TICK = Duration.ofMillis(100);

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, new DefaultThreadFactory("scheduler", true), new ThreadPoolExecutor.DiscardPolicy());
  private final Map<String, Consumer<Effect>> requesters = new HashMap<>();
  private final Scheduler scheduler;
  private final Routine ticks;
  private final String nodeId;
  private volatile String address;
  private final AtomicLong requests = new AtomicLong();
  private volatile Consumer<Effect> others = unused -> {};
  private volatile Inventory inventory;
  private volatile String defaultEngine;
  private volatile int leaseCount;

  public TokenDesk(String nodeId, String address, Inventory inventory, SchedulerSettings settings) {
    this.nodeId = nodeId;
    this.address = address;
    this.inventory = inventory;
    long origin = System.nanoTime();
    scheduler =
        new Scheduler(
            nodeId,
            address,
            inventory,
            settings,
            () -> NANOSECONDS.toMillis(System.nanoTime() - origin),
            InstantSource.system(),
            new SecureRandom(),
            this::dispatch);
    defaultEngine = scheduler.defaultEngine();
    ticks = Routine.startOn(thread, "scheduler", TICK, () -> guarded(Scheduler::tick));
  }

  public String nodeId() {
    return nodeId;
  }

  /** The part of the node's id that stays the same from one start to the next. */
  public String nodeName() {
    return nodeId.substring(0, nodeId.indexOf('-'));
  }

  public void setAddress(String changed) {
    address = changed;
    execute(owned -> owned.setAddress(changed));
  }

  /** Where clients find this node, as host:port. */
  public String address() {
    return address;
  }

  /** An id that no other request in the cluster has or had. */
  public String newRequestId() {
    return nodeId + "-" + requests.incrementAndGet();
  }

  /** Runs {@code action} for a request whose effects go to a listener, which must not block. */
  public void submit(String requestId, Consumer<Effect> listener, Consumer<Scheduler> action) {
    execute(
        owned -> {
          requesters.put(requestId, listener);
          try {
            action.accept(owned);
          } catch (RuntimeException | Error failure) {
            abandon(requestId);
            throw failure;
          }
        });
  }

  /** Answers a request that the scheduler may never answer, so that its client does not hang. */
  private void abandon(String requestId) {
    if (requesters.containsKey(requestId)) {
      dispatch(
          new Effect.Refused(
              requestId,
              ErrorCode.INTERNAL,
              "internal error in the scheduler; see the server's log"));
      scheduler.release(requestId);
    }
  }

  /** Exchanges a batch job's ticket for its token. {@code after} must not block. */
  public void claim(String ticket, Consumer<Optional<Lease>> after) {
    execute(
        owned -> {
          Optional<Lease> lease = owned.claim(ticket);
          leaseCount = owned.leaseCount();
          after.accept(lease);
        });
  }

  /** Frees a request's token or takes it out of the queue, and then runs {@code after}. */
  public void release(String requestId, Runnable after) {
    execute(
        owned -> {
          requesters.remove(requestId);
          owned.release(requestId);
          leaseCount = owned.leaseCount();
          after.run();
        });
  }

  /** Takes a request out of the queue and runs {@code after}, but only if it is still waiting. */
  public void withdraw(String requestId, Runnable after) {
    execute(
        owned -> {
          if (requesters.remove(requestId) != null) {
            owned.release(requestId);
            after.run();
          }
        });
  }

  public void execute(Consumer<Scheduler> action) {
    thread.execute(() -> guarded(action));
  }

  /** Waits for the scheduler's answer, so it is not for an event loop. */
  public <T> T ask(Function<Scheduler, T> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    execute(
        owned -> {
          try {
            answer.complete(question.apply(owned));
          } catch (RuntimeException | Error failure) {
            answer.completeExceptionally(failure);
            throw failure;
          }
        });
    return answer.orTimeout(30, SECONDS).join();
  }

  /** Sets who gets the effects that concern no single request. It must not block. */
  public void onOtherEffects(Consumer<Effect> listener) {
    others = others.andThen(listener);
  }

  /** What the node has to give, as of a moment ago. */
  public Inventory inventory() {
    return inventory;
  }

  /** The engine that the tree gives a request which names none, as of a moment ago. */
  public String defaultEngine() {
    return defaultEngine;
  }

  /** How many sessions hold a token here. A session that asks is always counted. */
  public int leaseCount() {
    return leaseCount;
  }

  private void guarded(Consumer<Scheduler> action) {
    logFailure(() -> action.accept(scheduler));
    leaseCount = scheduler.leaseCount();
    inventory = scheduler.inventory();
    defaultEngine = scheduler.defaultEngine();
  }

  private static void logFailure(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error failure) {
      LOG.error("internal error in the scheduler: {}", failure.toString(), failure);
    }
  }

  private void dispatch(Effect effect) {
    Consumer<Effect> listener;
    if (effect instanceof Effect.Granted granted) {
      leaseCount = scheduler.leaseCount();
      inventory = scheduler.inventory();
      listener = requesters.remove(granted.lease().request().id());
    } else if (effect instanceof Effect.Redirected redirected) {
      listener = requesters.remove(redirected.requestId());
    } else if (effect instanceof Effect.Allocated allocated) {
      listener = requesters.remove(allocated.requestId());
    } else if (effect instanceof Effect.Refused refused) {
      listener = requesters.remove(refused.requestId());
    } else if (effect instanceof Effect.Waiting waiting) {
      listener = requesters.get(waiting.requestId());
    } else {
      listener = others;
    }
    // A listener that fails must not leave the scheduler halfway through a step.
    logFailure(() -> requireNonNull(listener).accept(effect));
  }

  @Override
  public void close() {
    ticks.close();
    thread.shutdownNow();
  }
}
