package coptcluster.link;

import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ConnectException;
import java.util.function.Consumer;

/** Opens links, in one role and with one login. */
@FunctionalInterface
public interface Dialler {
  /**
   * Connects, and passes on any warning about the server.
   *
   * @throws IOException if no server of ours answers, which another try may mend
   * @throws Refusal if one answers and says no, or cannot be trusted
   */
  ServerLink dial(ServerAddress address, Consumer<Notice> notices) throws IOException;

  /** Connects to a server of which the user has been warned already, if there was cause. */
  default ServerLink dial(ServerAddress address) throws IOException {
    return dial(address, unused -> {});
  }

  /**
   * Whether the host answered that nothing listens, which means the daemon is not running. The
   * message is in the user's language, so only the class can tell; a connection that takes too long
   * meets our own time limit before the system's.
   */
  static boolean isRefusedPort(IOException failure) {
    return failure instanceof ConnectException;
  }
}
