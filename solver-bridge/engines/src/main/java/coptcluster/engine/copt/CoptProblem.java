package coptcluster.engine.copt;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.sun.jna.Pointer;
import coptcluster.engine.common.CommonParameter;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopSignal;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;

/** One native problem, which lives for one run. Only {@link #interrupt} suits other threads. */
final class CoptProblem implements AutoCloseable {
  /** What libcopt says a name stands for, in the order of its codes from -1. */
  enum NameKind {
    UNKNOWN,
    REAL_PARAMETER,
    INTEGER_PARAMETER,
    REAL_ATTRIBUTE,
    INTEGER_ATTRIBUTE
  }

  /** libcopt takes names as C strings, and writes unknown ones into buffers of its own. */
  private static final Pattern NAME = Pattern.compile("\\w{1,64}");

  /** Clients can spell one name in very many ways. */
  private static final int MAX_REMEMBERED_NAMES = 1024;

  private static final Executor SOON =
      CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

  final CoptLibrary library;
  final CoptApi api;
  final Pointer handle;
  private final CoptEnvironment environment;
  private final CoptEvents events;

  @GuardedBy("this")
  private boolean running;

  CoptProblem(CoptEnvironment environment, Monitor monitor) {
    this.environment = environment;
    library = environment.library();
    api = library.api();
    handle = environment.createProblem();
    api.setIntParam(handle, "LogToConsole", 0);
    events = CoptEvents.attach(api, handle, monitor);
  }

  /** Solves another problem under the same licence, with no log, for its status alone. */
  SolveStatus solveAside(Problem problem, Parameters parameters, StopSignal stop) {
    try (CoptProblem aside = new CoptProblem(environment, Monitor.NONE)) {
      parameters.asMap().forEach(aside::set);
      new CoptLoader(aside).load(problem);
      return aside.run(() -> api.solve(aside.handle), stop) == 0
          ? CoptSolution.status(aside)
          : SolveStatus.UNFINISHED;
    }
  }

  CoptEvents events() {
    return events;
  }

  /** Turns a return code into a refusal that has libcopt's own last words. */
  void check(int code, String doing) {
    if (code != 0) {
      String cause = events.lastWords().orElseGet(() -> library.describe(code));
      throw new Refusal(ErrorCode.of(code), library.version() + " cannot " + doing + ": " + cause);
    }
    events.forgetLastWords();
  }

  NameKind kind(String name) {
    NameKind kind = library.kinds.get(name);
    if (kind == null) {
      kind = lookUp(name);
      if ((kind != NameKind.UNKNOWN || CoptRun.alwaysReads(name))
          && library.kinds.size() < MAX_REMEMBERED_NAMES) {
        library.kinds.put(name, kind);
      }
    }
    return kind;
  }

  private NameKind lookUp(String name) {
    int[] kind = {-1};
    if (NAME.matcher(name).matches()) {
      check(api.searchParamAttr(handle, name, kind), "look up " + name);
    }
    NameKind[] kinds = NameKind.values();
    return kind[0] >= 0 && kind[0] < kinds.length - 1 ? kinds[kind[0] + 1] : NameKind.UNKNOWN;
  }

  Optional<ParameterInfo> parameter(String name) {
    NameKind kind = kind(name);
    String doing = "describe " + name;
    if (kind == NameKind.INTEGER_PARAMETER) {
      int[][] values = new int[3][1];
      check(api.getIntParamDef(handle, name, values[0]), doing);
      check(api.getIntParamMin(handle, name, values[1]), doing);
      check(api.getIntParamMax(handle, name, values[2]), doing);
      return Optional.of(new ParameterInfo(name, true, values[0][0], values[1][0], values[2][0]));
    } else if (kind == NameKind.REAL_PARAMETER) {
      double[][] values = new double[3][1];
      check(api.getDblParamDef(handle, name, values[0]), doing);
      check(api.getDblParamMin(handle, name, values[1]), doing);
      check(api.getDblParamMax(handle, name, values[2]), doing);
      return Optional.of(new ParameterInfo(name, false, values[0][0], values[1][0], values[2][0]));
    }
    return Optional.empty();
  }

  /** Without the request for sensitivity ranges, in a version that leaves them to a peer. */
  Parameters own(Parameters given) {
    String ranges = CommonParameter.SENSITIVITY.info().name();
    return given.get(ranges).isPresent() && kind(ranges) == NameKind.UNKNOWN
        ? given.without(ranges)
        : given;
  }

  void set(String name, double value) {
    check(
        kind(name) == NameKind.INTEGER_PARAMETER
            ? api.setIntParam(handle, name, (int) value)
            : api.setDblParam(handle, name, value),
        "set " + name);
  }

  /** Empty if this version has no such attribute, or no value for it now. */
  OptionalDouble attribute(String name) {
    NameKind kind = kind(name);
    byte[] text = (name + '\0').getBytes(StandardCharsets.UTF_8);
    int[] integer = new int[1];
    double[] real = new double[1];
    if (kind == NameKind.INTEGER_ATTRIBUTE && api.getIntAttr(handle, text, integer) == 0) {
      return OptionalDouble.of(integer[0]);
    } else if (kind == NameKind.REAL_ATTRIBUTE && api.getDblAttr(handle, text, real) == 0) {
      return OptionalDouble.of(real[0]);
    }
    return OptionalDouble.empty();
  }

  /** An integer attribute, taken as 0 in a version that lacks it. */
  int count(String name) {
    return (int) attribute(name).orElse(0);
  }

  /** Makes the long call of a run, and returns its code. */
  int run(IntSupplier call, StopSignal stop) {
    setRunning(true);
    try {
      stop.whenRaised(this::interrupt);
      int code = call.getAsInt();
      if (code != 0 && code != ErrorCode.NONCONVEX.number()) {
        // The model has been checked and loaded by now, so the fault may be the library's own.
        library.markUnsound();
      }
      events.rethrowFailure();
      return code;
    } finally {
      setRunning(false);
    }
  }

  private synchronized void setRunning(boolean value) {
    running = value;
  }

  /** Repeats itself, because libcopt forgets an interrupt that comes before it has begun. */
  private synchronized void interrupt() {
    if (running) {
      api.interrupt(handle);
      SOON.execute(this::interrupt);
    }
  }

  @Override
  public void close() {
    events.detach();
    environment.deleteProblem(handle);
  }
}
