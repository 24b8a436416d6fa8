package coptcluster.server.tree;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.host.Host;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Measures;
import coptcluster.settings.ServerAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node does only once it has company: it measures its load, and learns an address at which
 * other hosts reach it. A lone daemon is spared both.
 */
public final class LoadAndAddressWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LoadAndAddressWatch.class);

  private final TokenDesk desk;
  private final TreeSettings settings;
  private final InetSocketAddress bound;
  private final Host host;

  @GuardedBy("this")
  private @Nullable Routine sampler;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private boolean addressLearnt;

  // The sampler's thread owns these.
  private @Nullable LoadMeter meter;
  private boolean warned;

  public LoadAndAddressWatch(
      TokenDesk desk, TreeSettings settings, InetSocketAddress bound, Host host) {
    this.desk = desk;
    this.settings = settings;
    this.bound = bound;
    this.host = host;
  }

  /** A link has been made, on which this node has the address {@code local}. */
  public synchronized void onLink(InetAddress local) {
    // A bare host name often means nothing to a client, and a link's address is known to work.
    if (!addressLearnt
        && settings.advertise().isEmpty()
        && bound.getAddress().isAnyLocalAddress()
        && !local.isLoopbackAddress()) {
      addressLearnt = true;
      desk.setAddress(new ServerAddress(local.getHostAddress(), bound.getPort()).toString());
    }
    if (sampler == null && !closed) {
      sampler = Routine.start("load", Duration.ZERO, settings.reportInterval(), this::sample);
    }
  }

  private void sample() {
    try {
      meter = meter != null ? meter : new LoadMeter(host);
      Measures capacity = meter.capacity(desk.inventory());
      Measures load = meter.load();
      desk.execute(scheduler -> scheduler.measure(capacity, load));
    } catch (RuntimeException | LinkageError e) {
      if (!warned) {
        warned = true;
        LOG.warn(
            "[NODE] cannot measure this machine's load, so placement goes by its sessions alone: {}",
            e.toString());
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (sampler != null) {
      sampler.close();
    }
  }
}
