package coptcluster.link;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** This machine's name, as the {@code hostname} command prints it. */
public final class Machine {
  private static final String NAME = lookUp();

  private Machine() {}

  public static String name() {
    return NAME;
  }

  private static String lookUp() {
    // The JDK's way asks the name service, which can take seconds on a laptop that is offline.
    Path linux = Path.of("/proc/sys/kernel/hostname");
    try {
      return Files.exists(linux)
          ? Files.readAllLines(linux).get(0)
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "unknown";
    }
  }
}
