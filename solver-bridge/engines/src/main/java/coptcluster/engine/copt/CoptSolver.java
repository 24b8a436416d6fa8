package coptcluster.engine.copt;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.engine.Solver;
import coptcluster.engine.common.CommonParameter;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.check.ParameterNames;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One version of libcopt with its licence, loaded into this process. */
public final class CoptSolver implements Solver, AutoCloseable {
  public static final String NAME = "copt";

  private final CoptFolder folder;
  private final CoptLibrary library;
  private final boolean leased;

  /** There is an environment exactly while a licence is held. */
  @GuardedBy("this")
  private @Nullable CoptEnvironment environment;

  @GuardedBy("this")
  private boolean closed;

  /**
   * By name in lower case. Of those that libcopt lacks, names that clients made up are left out.
   */
  private final Map<String, Optional<ParameterInfo>> parameters = new ConcurrentHashMap<>();

  /**
   * Loads the library in a folder. Licence files are checked at once, but a floating or web licence
   * is taken only when it is needed.
   *
   * @throws Refusal with libcopt's own message, if it does not start
   */
  public CoptSolver(CoptFolder folder) {
    this.folder = folder;
    library = new CoptLibrary(folder.library());
    leased = folder.isLeased();
    if (!leased) {
      takeLicense();
    }
  }

  @Override
  public EngineVersion version() {
    return library.version();
  }

  @Override
  public void takeLicense() {
    var unused = environment();
  }

  @Override
  public synchronized void returnLicense() {
    if (leased) {
      closeEnvironment();
    }
  }

  @Override
  public boolean isSound() {
    return library.isSound();
  }

  /** Whether libcopt found no licence, and so takes only small, non-commercial problems. */
  public boolean isSizeLimited() {
    return environment().isSizeLimited();
  }

  private synchronized CoptEnvironment environment() {
    if (closed) {
      throw new Refusal(ErrorCode.SHUTTING_DOWN, version() + " has been closed");
    } else if (environment != null) {
      return environment;
    }
    CoptEnvironment opened = new CoptEnvironment(library, folder);
    try {
      CoptWarmUp.run(opened);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
    environment = opened;
    return opened;
  }

  private synchronized void closeEnvironment() {
    if (environment != null) {
      environment.close();
      environment = null;
    }
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    Optional<ParameterInfo> info = parameters.get(key);
    if (info == null) {
      info = Optional.ofNullable(describe(name));
      if (info.isPresent() || ParameterNames.KNOWN.contains(ParameterNames.spelling(name))) {
        parameters.put(key, info);
      }
    }
    return info;
  }

  private @Nullable ParameterInfo describe(String name) {
    try (CoptProblem problem = new CoptProblem(environment(), Monitor.NONE)) {
      // COPT 7 has no sensitivity ranges, but a peer works them out from its basis.
      ParameterInfo ranges = CommonParameter.SENSITIVITY.info();
      return problem
          .parameter(ParameterNames.spelling(name))
          .orElse(name.equalsIgnoreCase(ranges.name()) ? ranges : null);
    }
  }

  /** Programs that were written for COPT expect that status where COPT gives it. */
  @Override
  public boolean keepsInfeasibleOrUnbounded() {
    return true;
  }

  @Override
  public List<Parameters> otherWays(Problem problem) {
    Parameters plain = Parameters.NONE.with("Presolve", 0);
    boolean linear =
        !problem.isMip()
            && problem.extensions().isLinear()
            && problem.objective().quadratic().count() == 0;
    // With scaling, the ray that libcopt returns can fail to prove anything.
    return List.of(
        linear ? plain.with("LpMethod", 1).with("ReqFarkasRay", 1).with("Scaling", 0) : plain);
  }

  @Override
  public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    try (CoptProblem target = new CoptProblem(environment(), monitor)) {
      return new CoptRun(target, task, stop).run(problem, hints, monitor);
    }
  }

  @Override
  public Outcome runFile(Task task, Path file, Monitor monitor, StopSignal stop) {
    try (CoptProblem target = new CoptProblem(environment(), monitor)) {
      return new CoptRun(target, task, stop).run(file);
    }
  }

  @Override
  public List<String> writeBinary(Problem problem, Parameters parameters, Path file) {
    try (CoptProblem target = new CoptProblem(environment(), Monitor.NONE)) {
      // Some of those that the server obeys are unknown to the library.
      Parameters own = parameters;
      for (String name : parameters.asMap().keySet()) {
        if (Parameters.obeyedByServer(name).isPresent() && parameter(name).isEmpty()) {
          own = own.without(name);
        }
      }
      return new CoptBinaryFile(target, problem)
          .write(ParameterCheck.checked(own, version(), this::parameter), file);
    }
  }

  /** Gives the licence back once the runs in progress have ended. */
  @Override
  public synchronized void close() {
    closed = true;
    closeEnvironment();
  }
}
