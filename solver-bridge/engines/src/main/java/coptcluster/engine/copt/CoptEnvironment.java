package coptcluster.engine.copt;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A licensed libcopt environment. The jobs of a process share one, since each takes a floating
 * token.
 */
final class CoptEnvironment implements AutoCloseable {
  private static final Pattern ERROR_LINE = Pattern.compile("(?i)\\[ERROR] *(.+)");

  /** libcopt gives a floating server 9 s, and reports a refusal as soon as it has one. */
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(5);

  private final CoptLibrary library;
  private final CoptApi api;
  private final PointerByReference handle = new PointerByReference();
  private final boolean sizeLimited;

  @GuardedBy("this")
  private int openProblems;

  @GuardedBy("this")
  private boolean closed;

  CoptEnvironment(CoptLibrary library, CoptFolder folder) {
    this.library = library;
    api = library.api();
    CoptLicense license = folder.license();
    Optional<Path> stray = folder.strayClientFile();
    if (stray.isPresent()) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE,
          "libcopt has no licence and would obey "
              + stray.get()
              + ", becoming a client itself; move that file or configure a licence");
    }
    long startNanos = System.nanoTime();
    int code =
        license instanceof CoptLicense.Leased leased
            ? lease(leased)
            : api.createEnvWithPath(folder.path().toAbsolutePath().toString(), handle);
    String report =
        handle.getValue() == null
            ? ""
            : CoptLibrary.message((text, size) -> api.getLicenseMsg(handle.getValue(), text, size));
    sizeLimited = report.contains("No license found");
    if (code != 0 || report.contains("uses config in")) {
      release();
      Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
      Optional<String> server =
          license instanceof CoptLicense.Leased asked ? asked.floatingServer() : Optional.empty();
      // libcopt tells of a timeout on the console alone, and leaves its report empty.
      if (server.isPresent() && report.isBlank() && waited.compareTo(LEAST_TIMEOUT) > 0) {
        throw new Refusal(
            ErrorCode.LICENSE,
            "the floating licence server %s did not answer; check that it runs, and [FLS] in cls.ini"
                .formatted(server.get()));
      }
      String cause = cause(code, report).replace(folder.path() + File.separator, "");
      throw new Refusal(ErrorCode.LICENSE, "libcopt refused the licence: " + cause);
    }
  }

  private int lease(CoptLicense.Leased leased) {
    PointerByReference config = new PointerByReference();
    int code = api.createEnvConfig(config);
    if (code != 0) {
      return code;
    }
    try {
      for (Map.Entry<String, String> setting : leased.settings().entrySet()) {
        if (api.setEnvConfig(config.getValue(), setting.getKey(), setting.getValue()) != 0) {
          throw new Refusal(
              ErrorCode.LICENSE, "libcopt refused the licence setting " + setting.getKey());
        }
      }
      return api.createEnvWithConfig(config.getValue(), handle);
    } finally {
      api.deleteEnvConfig(config);
    }
  }

  /** The report's error lines, else its last line, else the meaning of the code. */
  private String cause(int code, String report) {
    List<String> errors = errorLines(report);
    return !errors.isEmpty()
        ? String.join("; ", errors)
        : report.strip().lines().reduce((a, last) -> last).orElseGet(() -> library.describe(code));
  }

  static List<String> errorLines(String report) {
    return ERROR_LINE.matcher(report).results().map(line -> line.group(1)).toList();
  }

  CoptLibrary library() {
    return library;
  }

  boolean isSizeLimited() {
    return sizeLimited;
  }

  synchronized Pointer createProblem() {
    if (closed) {
      throw new Refusal(ErrorCode.SHUTTING_DOWN, library.version() + " has been closed");
    }
    PointerByReference problem = new PointerByReference();
    int code = api.createProb(handle.getValue(), problem);
    if (code != 0) {
      throw new Refusal(
          ErrorCode.of(code), library.version() + " cannot start a job: " + library.describe(code));
    }
    openProblems++;
    return problem.getValue();
  }

  synchronized void deleteProblem(Pointer problem) {
    api.deleteProb(new PointerByReference(problem));
    openProblems--;
    if (closed && openProblems == 0) {
      release();
    }
  }

  /** Gives the licence back, as soon as no job uses it. */
  @Override
  public synchronized void close() {
    if (!closed && openProblems == 0) {
      release();
    }
    closed = true;
  }

  private void release() {
    if (handle.getValue() != null) {
      api.deleteEnv(handle);
    }
  }
}
