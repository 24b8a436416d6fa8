package coptcluster.server.worker;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.engine.NativeHeap;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The program that a worker runs; its one argument is the daemon's socket. The thread that reads a
 * request also solves it, which saves a hand-over, so interrupts come by standard input.
 */
public final class WorkerMain {
  static final long STACK_BYTES = 64 << 20;

  /** A shorter job cannot have grown by much, and is not worth the time of a clean-up. */
  private static final long TRIM_AFTER_NANOS = MILLISECONDS.toNanos(100);

  private static final long USUAL_HEAP_BYTES = 32 << 20;

  private volatile @Nullable WorkerSolvers solvers;

  private volatile @Nullable WorkerCallback callback;

  /** By number: a job, and the one that runs inside its callback. */
  @GuardedBy("this")
  private final Map<Long, StopSignal> running = new HashMap<>();

  @GuardedBy("this")
  private long interrupted;

  private WorkerMain() {}

  public static void main(String[] arguments) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          System.err.println(failure);
          Runtime.getRuntime().halt(1);
        });
    WorkerMain worker = new WorkerMain();
    new Thread(null, () -> worker.serve(arguments[0]), "solver", STACK_BYTES).start();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::returnLicenseBeforeExit));
    DataInputStream interrupts = new DataInputStream(System.in);
    try {
      while (true) {
        worker.interrupt(interrupts.readLong());
      }
    } catch (EOFException retiredOrOrphaned) {
      worker.returnLicenseBeforeExit();
      Runtime.getRuntime().halt(0);
    }
  }

  /** A licence server that does not answer must not keep the process alive. */
  private void returnLicenseBeforeExit() {
    WorkerSolvers loaded = solvers;
    if (loaded != null) {
      CompletableFuture.runAsync(loaded.own()::returnLicense, call -> new Thread(call).start())
          .completeOnTimeout(null, WorkerLicense.RETURN_LIMIT.toMillis(), MILLISECONDS)
          .join();
    }
  }

  private void serve(String path) {
    try (DaemonSocket socket = new DaemonSocket(path)) {
      WorkerOutbox outbox = new WorkerOutbox(socket, false);
      callback = new WorkerCallback(socket, this::serve);
      for (WorkerWire.Request next = socket.read(); next != null; next = socket.read()) {
        serve(next, outbox);
      }
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private void serve(WorkerWire.Request request, WorkerOutbox outbox) {
    WorkerWire.Reply.Builder reply = WorkerWire.Reply.newBuilder();
    try {
      switch (request.getKindCase()) {
        case LOAD -> {
          solvers = new WorkerSolvers(request.getLoad());
          reply.setReady(Wire.Done.getDefaultInstance());
        }
        case HOLD_LICENSE -> {
          holdLicense(request.getHoldLicense());
          reply.setReady(Wire.Done.getDefaultInstance());
        }
        case RUN -> runAndTrim(request.getRun(), outbox, reply);
        default ->
            reply.setParameter(
                requireNonNull(solvers)
                    .parameter(request.getDescribeParameter())
                    .map(Messages::toWire)
                    .orElse(Wire.ParameterDescription.getDefaultInstance()));
      }
    } catch (Refusal refusal) {
      reply.setFailure(Messages.toWire(refusal));
    }
    outbox.send(reply.setUnsound(solvers != null && !solvers.areSound()));
  }

  private void holdLicense(boolean hold) {
    if (hold) {
      requireNonNull(solvers).own().takeLicense();
    } else {
      requireNonNull(solvers).own().returnLicense();
    }
  }

  private void runAndTrim(WorkerWire.Run run, WorkerOutbox outbox, WorkerWire.Reply.Builder reply) {
    long start = System.nanoTime();
    try {
      run(run, outbox, reply);
    } finally {
      if (System.nanoTime() - start > TRIM_AFTER_NANOS) {
        if (Runtime.getRuntime().totalMemory() > USUAL_HEAP_BYTES) {
          System.gc();
        }
        NativeHeap.trim();
      }
    }
  }

  private void run(WorkerWire.Run run, WorkerOutbox outbox, WorkerWire.Reply.Builder reply) {
    outbox.accept(run.getOutputPrefix());
    Payload start = run.hasStart() ? WirePayloads.borrow(run.getStart()) : null;
    Task task = Messages.fromWire(run.getOrder(), WirePayloads.borrow(run.getModel()), start);
    StopSignal signal = begin(run.getNumber());
    Monitor monitor = task.isSteered() ? requireNonNull(callback).monitor(outbox, signal) : outbox;
    try (Outcome outcome = requireNonNull(solvers).run(task, run.getFallsBack(), monitor, signal)) {
      reply.setArrays(outbox.blob(outcome.arrays())).setResult(Messages.toWire(outcome.summary()));
    } finally {
      end(run.getNumber());
    }
  }

  /** An interrupt may overtake its job, or come after it. */
  private synchronized StopSignal begin(long number) {
    StopSignal stop = new StopSignal();
    running.put(number, stop);
    interrupt(interrupted);
    return stop;
  }

  private synchronized void end(long number) {
    running.remove(number);
  }

  private synchronized void interrupt(long number) {
    interrupted = Math.max(interrupted, number);
    StopSignal stop = running.get(number);
    if (stop != null) {
      stop.raise(StopReason.by("the daemon"));
    }
  }
}
