package coptcluster.server.provision.root;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Runs Slurm's commands from the PATH, with no shell and within a time limit. */
final class SlurmCommands implements Slurm.Runner {
  private static final long TIME_LIMIT_SECONDS = 60;
  private static final int MAX_OUTPUT_BYTES = 4 << 20;

  /**
   * sbatch hands its whole environment to the job, and its --export would start a login shell on
   * the node. So the rest is taken out here, with any secret and any default for these commands. A
   * web licence needs the proxies, and some sites' commands log in with SLURM_JWT.
   */
  private static final Pattern KEPT_VARIABLES =
      Pattern.compile(
          "PATH|HOME|USER|LOGNAME|LANG|LC_\\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|TMPDIR"
              + "|(?i:(https?|all|no)_proxy)"
              + "|COPT_JAVA_OPTS|COPT_LICENSE_DIR|SLURM_CONF|SLURM_CONF_SERVER|SLURM_JWT");

  private final Executor blocking;

  SlurmCommands(Executor blocking) {
    this.blocking = blocking;
  }

  @Override
  public String run(List<String> command, String input) throws IOException {
    String program = command.get(0);
    ProcessBuilder builder = new ProcessBuilder(command);
    prepare(builder.environment());
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new IOException(
          "cannot run " + program + "; put Slurm's commands on the daemon's PATH", e);
    }
    try {
      Future<String> output = read(process.getInputStream());
      Future<String> errors = read(process.getErrorStream());
      feed(process, input);
      if (!process.waitFor(TIME_LIMIT_SECONDS, SECONDS)) {
        throw new TimeoutException();
      } else if (process.exitValue() != 0) {
        String words = errors.get(TIME_LIMIT_SECONDS, SECONDS).strip();
        throw new IOException(
            words.isEmpty()
                ? program + " exited with code " + process.exitValue()
                : String.join("; ", words.lines().toList()));
      }
      return output.get(TIME_LIMIT_SECONDS, SECONDS);
    } catch (TimeoutException e) {
      throw new IOException(program + " did not end within " + TIME_LIMIT_SECONDS + " s", e);
    } catch (ExecutionException e) {
      throw new IOException("cannot read what " + program + " printed", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the server is stopping");
    } finally {
      process.destroyForcibly();
    }
  }

  /** Turns the daemon's environment into that of a command. */
  static void prepare(Map<String, String> environment) {
    environment.keySet().removeIf(KEPT_VARIABLES.asMatchPredicate().negate());
    // A node's output has job ids in it, and SubmitArgs may send it out of the private folder.
    environment.put("SLURM_UMASK", "0077");
  }

  private Future<String> read(InputStream stream) {
    FutureTask<String> text =
        new FutureTask<>(() -> new String(stream.readNBytes(MAX_OUTPUT_BYTES), UTF_8));
    blocking.execute(text);
    return text;
  }

  private static void feed(Process process, String input) {
    try (OutputStream stream = process.getOutputStream()) {
      stream.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // It has refused its options without reading on, and says so itself.
    }
  }
}
