package coptcluster.tool.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopSignal;
import coptcluster.run.JobResult;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import coptcluster.solving.LogFile;
import coptcluster.tool.Programs;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.Interrupts;
import coptcluster.tool.terminal.SessionOptions;
import coptcluster.tool.terminal.SolveDisplay;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Feeds the shell its statements, and decides what a failure, a stop or Ctrl-C ends. */
final class Shell implements AutoCloseable {
  /** Set by the launcher when standard input is a terminal, which Java cannot tell by itself. */
  private static final String TYPED_PROPERTY = "coptcluster.typed";

  private static final String PROMPT = "COPT> ";

  private final ShellSession session;
  private final ShellCommands commands;
  private final @Nullable LogFile record;
  private StopSignal stop = new StopSignal();

  /** Set from when the cluster cuts a run short until the script, or the typed line, has ended. */
  private @Nullable WindDown windDown;

  /** Gives the next line, or null at the end. */
  private interface Lines {
    @Nullable String next() throws IOException;
  }

  Shell(SessionOptions options, @Nullable Path recordFile) {
    session = new ShellSession(options);
    commands = new ShellCommands(session, this::noteRun);
    record = recordFile == null ? null : new LogFile(recordFile);
  }

  /**
   * Runs a script, which its first failure ends, and returns the exit code. It takes a token only
   * if a command needs one.
   */
  int run(List<Statement> script) {
    ShellFiles.checkAhead(script);
    listenForInterrupts();
    try {
      execute(script, true);
    } catch (Refusal refusal) {
      fail(refusal);
    }
    return conclude();
  }

  /** Connects at once, as the manual shows, and then takes commands from standard input. */
  int prompt() throws IOException {
    listenForInterrupts();
    session.connectBeforePrompt(stop);
    boolean typed = Boolean.getBoolean(TYPED_PROPERTY);
    if (typed && SolveDisplay.terminal() != null) {
      try (LineEditor editor = new LineEditor()) {
        return converse(() -> editor.readLine(PROMPT), true);
      }
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    return converse(() -> plainLine(input, typed), typed);
  }

  private static @Nullable String plainLine(BufferedReader input, boolean typed)
      throws IOException {
    System.out.print(PROMPT);
    System.out.flush();
    String line = input.readLine();
    if (line == null || !typed) {
      System.out.println(line == null ? "" : Text.printable(line));
    }
    return line;
  }

  private int converse(Lines lines, boolean typed) throws IOException {
    boolean more = true;
    while (more) {
      Interrupts.exitOnSignal(session::notice);
      String line = lines.next();
      if (typed || !stop.isRaised()) {
        listenForInterrupts();
      }
      try {
        more = line != null && execute(ScriptParser.parse(line, ""), false);
      } catch (Refusal refusal) {
        if (typed) {
          Programs.report(refusal);
        } else {
          fail(refusal);
          more = false;
        }
      }
      if (typed) {
        conclude();
      }
    }
    return conclude();
  }

  private void noteRun(Action action, JobResult result) {
    CutShort.of(result).ifPresent(cut -> windDown = new WindDown(cut, action));
  }

  /** After a run that was cut short, a failure is only shown: that run decides the exit code. */
  private void fail(Refusal refusal) {
    if (windDown == null) {
      throw refusal;
    }
    Programs.report(refusal);
  }

  /** Ends a script or a typed line, and returns its exit code. */
  private int conclude() {
    WindDown ended = windDown;
    windDown = null;
    return ended == null ? 0 : ended.cut().report();
  }

  private void listenForInterrupts() {
    stop = new StopSignal();
    Interrupts.redirectTo(stop, session::notice);
  }

  /** Returns false after an exit. */
  private boolean execute(List<Statement> statements, boolean echo) {
    for (Statement statement : statements) {
      if (echo) {
        System.out.println(PROMPT + Text.printable(statement.text()));
      }
      if (endsBefore(statement)) {
        throw statement.placed(
            new Refusal(ErrorCode.CANCELLED, "stopped before '" + statement.text() + "'"));
      } else if (windDown != null && statement.verb().runsJob()) {
        session.notice(Notice.warning("skipped, because the last solve was cut short"));
        continue;
      }
      try {
        commands.execute(statement, stop);
      } catch (Refusal refusal) {
        if (refusal.code() == ErrorCode.SESSION_ENDED
            || refusal.code() == ErrorCode.CONNECTION_LOST) {
          session.close();
        }
        // A stopped solve may have no basis to write, which must not cost the solution's file.
        fail(statement.placed(refusal));
        continue;
      }
      if (statement.verb() == Verb.EXIT) {
        return false;
      } else if (record != null) {
        record.append(List.of(statement.text()));
      }
    }
    return true;
  }

  /** What was found before a stop is still written and shown, but no new work begins. */
  private boolean endsBefore(Statement statement) {
    if (windDown != null) {
      return windDown.endsBefore(statement);
    }
    return stop.isRaised() && (statement.verb().runsJob() || statement.verb() == Verb.READ);
  }

  @Override
  public void close() {
    session.close();
    if (record != null) {
      record.close();
    }
  }
}
