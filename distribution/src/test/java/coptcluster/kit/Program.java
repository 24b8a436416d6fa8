package coptcluster.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.testing.Prerequisites;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process that a test has started, with all that it prints. Closing it kills it. */
public final class Program implements AutoCloseable {
  /** Generous, since it is only ever waited out when a test fails. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Process process;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<Thread> readers;

  /** How a program ended. */
  public record Ended(int code, String out, String err) {
    public String all() {
      return out + err;
    }

    /** The one JSON value on standard output of a program that succeeded. */
    public JsonNode json() {
      assertThat(code).as(all()).isZero();
      try {
        return new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .readTree(out);
      } catch (IOException e) {
        throw new AssertionError("not JSON: " + all(), e);
      }
    }
  }

  public Program(ProcessBuilder builder) {
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    readers = List.of(copy(process.getInputStream(), out), copy(process.getErrorStream(), err));
  }

  /**
   * One of the checkout's launchers, to be run in a folder and untouched by the user's settings.
   */
  public static ProcessBuilder launcher(Path folder, String name, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(Prerequisites.checkout().resolve(name).toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().remove("COPT_LICENSE_DIR");
    return builder;
  }

  public static Program start(Path folder, String name, String... arguments) {
    return new Program(launcher(folder, name, arguments));
  }

  /** A build that a script started in the background ignores SIGINT, and so would its children. */
  public static Program interruptible(ProcessBuilder builder) {
    List<String> reset = List.of("env", "--default-signal=INT");
    if (run(new ProcessBuilder(reset)).code == 0) {
      builder.command().addAll(0, reset);
    }
    return new Program(builder);
  }

  public static Ended run(Path folder, String name, String... arguments) {
    return run(launcher(folder, name, arguments));
  }

  public static Ended run(ProcessBuilder builder) {
    try (Program program = new Program(builder)) {
      program.closeInput();
      return program.awaitEnd();
    }
  }

  /** Waits for a condition, and fails if it has not come after {@link #PATIENCE}. */
  public static void eventually(String what, Callable<Boolean> condition) {
    await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .until(condition);
  }

  private static Thread copy(InputStream from, OutputStream to) {
    Thread thread =
        new Thread(
            () -> {
              try (from) {
                from.transferTo(to);
              } catch (IOException e) {
                // The process was killed.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Standard output, then standard error, so far. */
  public String output() {
    return out.toString(UTF_8) + err.toString(UTF_8);
  }

  /** Waits until the program has printed a match. */
  public MatchResult awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    long deadline = System.nanoTime() + PATIENCE.toNanos() * 9 / 10;
    eventually(
        regex,
        () ->
            match(pattern).isPresent()
                || readers.stream().noneMatch(Thread::isAlive)
                || System.nanoTime() > deadline);
    return match(pattern)
        .orElseThrow(() -> new AssertionError("no '" + regex + "' in:\n" + output()));
  }

  /** In each stream alone, or half a line of one would run on into the other. */
  private Optional<MatchResult> match(Pattern pattern) {
    return Stream.of(out, err)
        .flatMap(stream -> pattern.matcher(stream.toString(UTF_8)).results())
        .findFirst();
  }

  public Ended awaitEnd() {
    return awaitEnd(PATIENCE);
  }

  public Ended awaitEnd(Duration limit) {
    try {
      if (!process.waitFor(limit.toMillis(), MILLISECONDS)) {
        throw new AssertionError("still running after:\n" + output());
      }
      for (Thread reader : readers) {
        reader.join(5_000);
      }
    } catch (InterruptedException e) {
      throw new AssertionError("interrupted after:\n" + output(), e);
    }
    return new Ended(process.exitValue(), out.toString(UTF_8), err.toString(UTF_8));
  }

  public void type(String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  public void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, such as INT, TERM, STOP or CONT. */
  public void signal(String name) {
    assertThat(run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())).code)
        .isZero();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** SIGKILL, for this process alone. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    kill();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
