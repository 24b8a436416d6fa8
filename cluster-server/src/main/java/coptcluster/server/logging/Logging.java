package coptcluster.server.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy;
import ch.qos.logback.core.util.FileSize;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.Folders;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.LoggerFactory;

/** Sets Logback up: the console first, and rotating files once their folder is known. */
public final class Logging {
  private static final String FILE_SIZE = "20MB";
  private static final String TOTAL_SIZE = "500MB";
  private static final int DAYS_KEPT = 60;
  private static final int QUEUED_LINES = 8192;

  private static final LoggerContext CONTEXT = (LoggerContext) LoggerFactory.getILoggerFactory();

  private Logging() {}

  public static void toConsole() {
    CONTEXT.reset();
    // Libraries speak only when something is wrong.
    root().setLevel(Level.WARN);
    CONTEXT.getLogger("coptcluster").setLevel(Level.INFO);
    root().addAppender(detached(started(new ConsoleAppender<>(), false)));
  }

  public static void alsoToFolder(Path folder) {
    root().addAppender(detached(rotatingFile(folder, "copt_cluster")));
    Appender<ILoggingEvent> audit = rotatingFile(folder, "audit");
    divert(Audit.CHANGES, audit);
    divert(Audit.REFUSALS, detached(audit));
  }

  private static void divert(String name, Appender<ILoggingEvent> appender) {
    Logger logger = CONTEXT.getLogger(name);
    logger.setLevel(Level.INFO);
    logger.setAdditive(false);
    logger.addAppender(appender);
  }

  /** An appender for {@code name.log}, which rotates by day and by size. */
  public static Appender<ILoggingEvent> rotatingFile(Path folder, String name) {
    Path file = folder.resolve(name + ".log");
    try {
      // A folder that is there already may be shared with other programs, as /var/log is.
      if (!Files.isDirectory(folder)) {
        Folders.createPrivate(folder);
      }
      createPrivately(file);
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "cannot write to [Logs] LogsFolder " + folder + ": " + Failures.describe(e),
          e);
    }
    RollingFileAppender<ILoggingEvent> appender =
        new RollingFileAppender<>() {
          @Override
          public void openFile(String name) throws IOException {
            createPrivately(Path.of(name));
            super.openFile(name);
          }
        };
    appender.setContext(CONTEXT);
    appender.setName(name);
    appender.setFile(file.toString());
    SizeAndTimeBasedRollingPolicy<ILoggingEvent> policy = new SizeAndTimeBasedRollingPolicy<>();
    policy.setContext(CONTEXT);
    policy.setParent(appender);
    // A per cent sign in the folder's name would be read as part of the pattern, which has no
    // escape for it. A date whose format is just that sign yields one.
    policy.setFileNamePattern(
        folder.toString().replace('\\', '/').replace("%", "%d{'%',aux}")
            + "/"
            + name
            + ".%d{yyyy-MM-dd}.%i.log");
    policy.setMaxFileSize(FileSize.valueOf(FILE_SIZE));
    policy.setTotalSizeCap(FileSize.valueOf(TOTAL_SIZE));
    policy.setMaxHistory(DAYS_KEPT);
    policy.start();
    appender.setRollingPolicy(policy);
    return started(appender, true);
  }

  /** Logs hold the ids of jobs, and whoever has an id can read the job. */
  private static void createPrivately(Path file) throws IOException {
    Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
    // It may be a link to a device, such as /dev/null, which is everybody's.
    if (Files.isRegularFile(file)) {
      Folders.makePrivate(file);
    }
  }

  /** Writes out what is queued. */
  public static void stop() {
    CONTEXT.stop();
  }

  private static Appender<ILoggingEvent> started(
      OutputStreamAppender<ILoggingEvent> appender, boolean forFile) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(CONTEXT);
    encoder.setLayout(new LogLayout(forFile));
    encoder.setCharset(UTF_8);
    encoder.start();
    appender.setContext(CONTEXT);
    appender.setEncoder(encoder);
    appender.start();
    return appender;
  }

  /** Event loops log too, and must not wait for a full disk or a terminal that nobody reads. */
  private static Appender<ILoggingEvent> detached(Appender<ILoggingEvent> target) {
    AsyncAppender queue = new AsyncAppender();
    queue.setContext(CONTEXT);
    queue.setQueueSize(QUEUED_LINES);
    queue.setNeverBlock(true);
    queue.addAppender(target);
    queue.start();
    return queue;
  }

  private static Logger root() {
    return CONTEXT.getLogger(Logger.ROOT_LOGGER_NAME);
  }
}
