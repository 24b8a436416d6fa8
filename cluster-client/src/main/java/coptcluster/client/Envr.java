package coptcluster.client;

import coptcluster.model.run.StopSignal;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.solving.ModelState;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A session on the cluster. It holds one token from its construction, which may wait in the queue,
 * until {@link #close}. While idle, it lends the token to another {@code Envr} of this process that
 * would have to wait. Safe for many threads; its models take turns to solve.
 */
public final class Envr implements AutoCloseable {
  final ClusterSession session;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Connects as {@code client.ini} says, and reports the steps on standard error. */
  public Envr() throws CoptException {
    Consumer<Notice> notices = System.err::println;
    session = Calls.get(() -> open(ClientSettings.find(Map.of(), notices), notices));
  }

  /** Connects without reading a file. With {@code nobanner} set to 1 only warnings are printed. */
  public Envr(EnvrConfig config) throws CoptException {
    boolean quiet = "1".equals(config.values.get("NoBanner"));
    Consumer<Notice> notices =
        notice -> {
          if (!quiet || notice.level() != Notice.Severity.INFO) {
            System.err.println(notice);
          }
        };
    session = Calls.get(() -> open(ClientSettings.of(config.values, notices), notices));
  }

  private static ClusterSession open(ClientSettings settings, Consumer<Notice> notices) {
    ClusterSession opened = ClusterSession.open(settings, notices, new StopSignal());
    opened.lendWhenIdle();
    return opened;
  }

  /** A new, empty model. */
  public Model createModel(String name) throws CoptException {
    return new Model(Calls.get(() -> new ModelState(session, closed::get, name)));
  }

  /**
   * This session's engine and its version, as in {@code copt:8.0.5}. {@link Model#getEngine} names
   * the one that gave a result.
   */
  public String getEngine() {
    return session.engine().toString();
  }

  /** Closes all models, and returns once the token is free. Closing again does nothing. */
  @Override
  public void close() {
    closed.set(true);
    session.close();
  }

  /** The same as {@link #close}. */
  public void dispose() {
    close();
  }
}
