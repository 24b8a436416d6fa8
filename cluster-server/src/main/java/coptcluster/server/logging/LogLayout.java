package coptcluster.server.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;

/** The manual's {@code [ Info]} lines. A message stays one line, whatever a client put into it. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSxxx ", Locale.ROOT)
          .withZone(ZoneId.systemDefault());

  /**
   * The random end of a job's id, which lets anyone read the job. It is known by the node's id
   * before it, so that a number in a path or a name stays as it is.
   */
  private static final Pattern JOB_NUMBER =
      Pattern.compile("([a-z0-9]{8}-\\d+-(?:b|\\d+-))\\d{18}\\b");

  private final boolean forFile;

  /**
   * A file is private, so it gets whole job ids. It also gets the time, and a bug's stack trace.
   */
  LogLayout(boolean forFile) {
    this.forFile = forFile;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String message = event.getFormattedMessage();
    String text = forFile ? message : JOB_NUMBER.matcher(message).replaceAll("$1*");
    Notice notice =
        event.getLevel().isGreaterOrEqual(Level.ERROR)
            ? Notice.error(text)
            : event.getLevel().isGreaterOrEqual(Level.WARN)
                ? Notice.warning(text)
                : Notice.info(text);
    StringBuilder line = new StringBuilder(forFile ? TIME.format(event.getInstant()) : "");
    line.append(notice).append(System.lineSeparator());
    if (forFile && event.getThrowableProxy() != null) {
      ThrowableProxyUtil.asString(event.getThrowableProxy())
          .lines()
          .forEach(
              frame ->
                  line.append("    ").append(Text.printable(frame)).append(System.lineSeparator()));
    }
    return line.toString();
  }
}
