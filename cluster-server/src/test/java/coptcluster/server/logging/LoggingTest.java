package coptcluster.server.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LoggingTest {
  @Test
  void theConsoleHidesTheEndsOfJobIdsAndNoOtherNumber() {
    String digits = "471491264985484649";
    String message = "k3x9q2ab-1-b# k3x9q2ab-12-7-# /tmp/junit-#/cls.ini plan-b#.mps";
    Logger logger = (Logger) LoggerFactory.getLogger(LoggingTest.class);
    LoggingEvent event =
        new LoggingEvent("", logger, Level.INFO, message.replace("#", digits), null, null);

    assertThat(new LogLayout(false).doLayout(event))
        .contains(
            "k3x9q2ab-1-b* k3x9q2ab-12-7-* /tmp/junit-#/cls.ini plan-b#.mps".replace("#", digits));
  }

  @Test
  void rotatesInAFolderWhoseNameLooksLikeAPattern(@TempDir Path parent) {
    Path folder = parent.resolve("100%d %i (x86) & $co");
    Logger logger = (Logger) LoggerFactory.getLogger(LoggingTest.class);
    Appender<ILoggingEvent> appender = Logging.rotatingFile(folder, "test");

    for (int line = 0; line < 22_000; line++) {
      appender.doAppend(new LoggingEvent("", logger, Level.INFO, "x".repeat(1000), null, null));
    }
    appender.stop();

    assertThat(folder).isDirectoryContaining("regex:.*/test\\.[0-9-]{10}\\.0\\.log");
    assertThat(folder.toFile().listFiles())
        .allSatisfy(
            file ->
                assertThat(
                        PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())))
                    .isEqualTo("rw-------"));
  }
}
