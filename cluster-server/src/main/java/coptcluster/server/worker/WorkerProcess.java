package coptcluster.server.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.engine.ChildJvm;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.config.Folders;
import coptcluster.server.host.Host;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One worker, as the daemon sees it. Only its holder talks to it, but any thread may interrupt,
 * kill or end it.
 */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

  /** A socket's address holds 104 bytes on macOS and 108 on Linux. */
  private static final int MAX_SOCKET_FOLDER_BYTES = 90;

  /** How much longer than a worker the daemon may take to act on the same signal. */
  private static final long SHUTDOWN_LAG_SECONDS = 5;

  private static final Map<Integer, String> SIGNALS =
      Map.of(
          6,
          "signal 6 (SIGABRT)",
          9,
          "signal 9 (SIGKILL): killed by an administrator, or for lack of memory",
          11,
          "signal 11 (SIGSEGV)",
          15,
          "signal 15 (SIGTERM)");

  private record Link(SocketChannel channel, InputStream replies, OutputStream requests) {}

  private final Path scratch;
  private final Path socketFolder;
  private final ServerSocketChannel listener;
  private final Process process;
  private final OutputTail output;
  private final WorkerWire.Load load;
  private final WorkerMeter meter;
  private final WorkerLicense license;
  private final ScheduledExecutorService timers;
  private final Object connecting = new Object();
  private volatile @Nullable Link link;
  private volatile boolean killed;
  private volatile boolean unfit;
  private volatile Runnable exitWatcher = () -> {};

  private volatile boolean ready;
  private volatile boolean settingUp = true;
  private long jobs;

  /** Returns as soon as the process exists. */
  WorkerProcess(
      Path folder,
      WorkerWire.Load load,
      double inflation,
      ScheduledExecutorService timers,
      List<String> jvmOptions)
      throws IOException {
    this.load = load;
    this.timers = timers;
    license = new WorkerLicense(this, load.getLeased());
    // Temporary folders are their owner's alone, and so is a socket in one.
    scratch = Files.createTempDirectory(Folders.createPrivate(folder), "");
    Path forSocket = scratch;
    ServerSocketChannel opened = null;
    try {
      if (scratch.toString().getBytes(UTF_8).length > MAX_SOCKET_FOLDER_BYTES) {
        forSocket = Files.createTempDirectory("copt");
      }
      opened = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      opened.bind(UnixDomainSocketAddress.of(forSocket.resolve("socket")));
      process =
          ChildJvm.of(scratch, WorkerMain.class, forSocket.resolve("socket"), jvmOptions).start();
    } catch (IOException e) {
      close(opened);
      Folders.discard(forSocket);
      Folders.discard(scratch);
      throw e;
    }
    socketFolder = forSocket;
    listener = opened;
    output = new OutputTail(process);
    long pid = process.pid();
    Host.markExpendable(pid);
    meter = new WorkerMeter(() -> Host.residentBytes(pid), inflation);
    // Or a worker that dies before it connects would be waited for.
    whenExited(() -> close(listener));
    whenExited(() -> exitWatcher.run());
  }

  /** Like {@link #whenExited}, in the place of the last watcher. It may be run twice. */
  void setExitWatcher(Runnable watcher) {
    exitWatcher = watcher;
    if (!process.isAlive()) {
      watcher.run();
    }
  }

  void whenExited(Runnable action) {
    var unused = process.onExit().thenRun(action);
  }

  /**
   * Waits until the worker has loaded its solver, and has answered all that it was asked.
   *
   * @throws Refusal if it cannot
   */
  void awaitReady() throws IOException {
    awaitReady(() -> false);
  }

  /** The same, and a new worker goes through its {@link Rehearsal} while it has time to spare. */
  void awaitReady(BooleanSupplier hasTime) throws IOException {
    license.completeReturn();
    synchronized (connecting) {
      if (ready) {
        return;
      }
      Future<?> timeout = killAfter(WorkerPool.START_LIMIT);
      try (listener) {
        SocketChannel channel = listener.accept();
        InputStream replies = new BufferedInputStream(Channels.newInputStream(channel), 1 << 16);
        OutputStream requests =
            new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        link = new Link(channel, replies, requests);
        if (!socketFolder.equals(scratch)) {
          Folders.discard(socketFolder);
        }
        setUp(WorkerWire.Request.newBuilder().setLoad(load));
        for (Task task : Rehearsal.tasks(load)) {
          if (hasTime.getAsBoolean()) {
            Rehearsal.run(this, task);
            meter.measureIdle();
          }
        }
        ready = true;
      } finally {
        timeout.cancel(false);
      }
    }
  }

  /** Whether a job would not have to wait for the worker to start. */
  boolean isReady() {
    return ready;
  }

  /** Has the worker load its solver or take its licence. No job is to blame if that fails. */
  void setUp(WorkerWire.Request.Builder request) throws IOException {
    settingUp = true;
    WorkerWire.Reply reply = ask(request, WorkerPool.START_LIMIT);
    if (reply.hasFailure()) {
      // Even a licence's fault is the node's here, while in a solve it may be the model's size.
      throw new Refusal(ErrorCode.ENGINE_UNAVAILABLE, reply.getFailure().getMessage());
    }
    meter.measureIdle();
    settingUp = false;
  }

  /** A request with one reply. A worker that takes longer than the limit is killed. */
  WorkerWire.Reply ask(WorkerWire.Request.Builder request, Duration limit) throws IOException {
    Future<?> timeout = killAfter(limit);
    try {
      send(request);
      return receive();
    } finally {
      timeout.cancel(false);
    }
  }

  private Future<?> killAfter(Duration limit) {
    return timers.schedule(this::kill, limit.toMillis(), MILLISECONDS);
  }

  /** Returns the number by which the job can be interrupted. */
  long nextJob() {
    if (jobs > 0) {
      output.clear();
    }
    return ++jobs;
  }

  void send(WorkerWire.Request.Builder request) throws IOException {
    OutputStream requests = requireNonNull(link).requests;
    request.build().writeDelimitedTo(requests);
    requests.flush();
  }

  WorkerWire.Reply receive() throws IOException {
    WorkerWire.Reply reply = WorkerWire.Reply.parseDelimitedFrom(requireNonNull(link).replies);
    if (reply == null) {
      throw new EOFException();
    }
    return reply;
  }

  void interrupt(long job) {
    try {
      process.getOutputStream().write(ByteBuffer.allocate(Long.BYTES).putLong(job).array());
      process.getOutputStream().flush();
    } catch (IOException e) {
      kill();
    }
  }

  /** What the worker sent before can still be read. */
  void kill() {
    killed = true;
    // Process.destroyForcibly would also close the output that is still to be read.
    process.toHandle().destroyForcibly();
  }

  /** The worker gets no further job, but is left alive to return its licence. */
  void markUnfit() {
    unfit = true;
  }

  boolean isUsable() {
    return !killed && !unfit && process.isAlive();
  }

  WorkerLicense license() {
    return license;
  }

  WorkerMeter meter() {
    return meter;
  }

  /** Gives a worker whose socket has broken the time to die of its own cause. */
  void awaitExit() {
    process.onExit().completeOnTimeout(process, 2, SECONDS).join();
  }

  /**
   * Ctrl-C, a reboot and Slurm send SIGHUP, SIGINT or SIGTERM to the daemon and its workers alike.
   * A worker that goes first has not crashed: its job is about to be stopped, and then moves to
   * another node.
   */
  void awaitStopIfSignalled(StopSignal stop) {
    if (!process.isAlive() && Set.of(1, 2, 15).contains(process.exitValue() - 128)) {
      CompletableFuture<Boolean> raised = new CompletableFuture<>();
      stop.whenRaised(() -> raised.complete(true));
      raised.completeOnTimeout(false, SHUTDOWN_LAG_SECONDS, SECONDS).join();
    }
  }

  /** The failure to report when the socket has broken. No job is to blame for a failed start. */
  Refusal crash(EngineVersion engine) {
    awaitExit();
    end();
    int signal = process.exitValue() - 128;
    String how =
        signal > 0
            ? "was ended by " + SIGNALS.getOrDefault(signal, "signal " + signal)
            : "exited with code " + process.exitValue();
    String words = output.lastWords();
    String message =
        "the worker process %d of %s %s%s"
            .formatted(
                process.pid(),
                engine,
                settingUp ? "did not start: it " + how : how,
                words.isEmpty() ? "" : "; its last output: " + words);
    LOG.warn("{}", message);
    return new Refusal(
        settingUp ? ErrorCode.ENGINE_UNAVAILABLE : ErrorCode.ENGINE_CRASHED, message);
  }

  /** Ends the worker's input, at which it returns its licence and exits, and waits for that. */
  boolean exitsCleanly(Duration limit) {
    close(process.getOutputStream());
    process.onExit().completeOnTimeout(process, limit.toMillis(), MILLISECONDS).join();
    return !process.isAlive() && process.exitValue() == 0;
  }

  /** Returns once the process and all that was its own are gone. */
  synchronized void end() {
    if (license.isHeld() && !killed) {
      var unused = exitsCleanly(WorkerLicense.RETURN_LIMIT);
    }
    kill();
    process.onExit().join();
    Link last = link;
    close(last == null ? null : last.channel);
    close(listener);
    close(process.getOutputStream());
    Folders.discard(socketFolder);
    Folders.discard(scratch);
  }

  private static void close(@Nullable Closeable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (IOException e) {
      LOG.debug("cannot close a worker's channel", e);
    }
  }
}
