package coptcluster.kit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between clients and a daemon on loopback, and does what bad networks do. */
public final class FaultyProxy implements AutoCloseable {
  /** What happens to a connection. */
  public enum Fault {
    /** Both ends see it closed. */
    CUT,
    /** Both ends see a TCP reset, and neither an orderly close. */
    RESET,
    /** Nothing passes any more, and neither end is told. */
    STALL,
    /** The bytes of one read are lost, and the rest pass. */
    DROP
  }

  private final ServerSocket entrance;
  private final CompletableFuture<Void> shut = new CompletableFuture<>();
  private volatile int target;
  private final List<Pair> pairs = new CopyOnWriteArrayList<>();
  private final AtomicLong upwardsLeft = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong downwardsLeft = new AtomicLong(Long.MAX_VALUE);
  private final AtomicInteger faults = new AtomicInteger();
  private volatile Fault planned = Fault.CUT;
  private volatile int idleMillis;
  private volatile boolean asleep;
  private volatile boolean away;
  private volatile Allowance allowance = new Allowance(Fault.CUT, Long.MAX_VALUE);

  /** How many bytes a connection may bring from the server, and what happens to it then. */
  private record Allowance(Fault fault, long bytes) {}

  private final class Pair {
    final Socket client;
    final Socket server;
    volatile boolean stalled = asleep;

    Pair(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void suffer(Fault fault) {
      faults.incrementAndGet();
      stalled = fault == Fault.STALL;
      if (fault == Fault.CUT) {
        close();
      } else if (fault == Fault.RESET) {
        reset();
      }
    }

    /** Under the lock, or a relay that sees one end go could close the other in order. */
    synchronized void reset() {
      try {
        client.setSoLinger(true, 0);
        server.setSoLinger(true, 0);
      } catch (SocketException e) {
        // The connection had ended already.
      }
      close();
    }

    synchronized void close() {
      try (client;
          server) {
        pairs.remove(this);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public FaultyProxy(int target) throws IOException {
    this(target, 0);
  }

  /** One on a given port, such as that of an earlier one. */
  public FaultyProxy(int target, int port) throws IOException {
    this.entrance = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
    this.target = target;
    inBackground(
        () -> {
          accept();
          shut.complete(null);
        });
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  private void accept() {
    while (!entrance.isClosed()) {
      try {
        Pair pair = new Pair(entrance.accept(), new Socket());
        pairs.add(pair);
        if (away) {
          pair.suffer(Fault.RESET);
        } else {
          inBackground(() -> connect(pair));
        }
      } catch (IOException e) {
        // The proxy was closed.
      }
    }
  }

  private void connect(Pair pair) {
    try {
      pair.server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
      inBackground(() -> relay(pair, pair.client, pair.server, upwardsLeft));
      relay(pair, pair.server, pair.client, downwardsLeft);
    } catch (IOException e) {
      pair.close();
    }
  }

  private void relay(Pair pair, Socket from, Socket to, AtomicLong left) {
    byte[] buffer = new byte[1 << 14];
    long passed = 0;
    try {
      to.setTcpNoDelay(true);
      from.setSoTimeout(idleMillis);
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        if (!pair.stalled && left.addAndGet(-count) < 0) {
          left.set(Long.MAX_VALUE);
          pair.suffer(planned);
        } else if (!pair.stalled) {
          Allowance limit = allowance;
          long room = from == pair.server ? Math.max(0, limit.bytes() - passed) : count;
          to.getOutputStream().write(buffer, 0, (int) Math.min(count, room));
          passed += count;
          if (count > room) {
            pair.suffer(limit.fault());
          }
        }
      }
    } catch (SocketTimeoutException e) {
      pair.suffer(Fault.CUT);
    } catch (IOException e) {
      // One end has gone.
    }
    if (!pair.stalled) {
      pair.close();
    }
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  public int port() {
    return entrance.getLocalPort();
  }

  /** Sends new connections to another port, such as that of a restarted daemon; 0 closes them. */
  public void setTarget(int port) {
    target = port;
  }

  /** Strikes once, after so many more bytes to the server or, if not {@code upwards}, from it. */
  public void plan(Fault fault, boolean upwards, long bytes) {
    planned = fault;
    (upwards ? upwardsLeft : downwardsLeft).set(bytes);
  }

  /** Strikes every connection now. */
  public void strike(Fault fault) {
    pairs.forEach(pair -> pair.suffer(fault));
  }

  /** Like a laptop's lid: while asleep, all connections stall, new ones too. */
  public void setAsleep(boolean sleeping) {
    asleep = sleeping;
    strike(sleeping ? Fault.STALL : Fault.CUT);
  }

  /** Like a VPN that drops: while away, all connections are reset, new ones as they come. */
  public void setAway(boolean gone) {
    away = gone;
    if (gone) {
      strike(Fault.RESET);
    }
  }

  /**
   * Like a gateway that lets no large result through: strikes every connection on which the server
   * sends more than so many bytes. {@link Long#MAX_VALUE} lifts the limit.
   */
  public void limitDownwards(Fault fault, long bytes) {
    allowance = new Allowance(fault, bytes);
  }

  /** Cuts each new connection on which one direction is quiet for this long. */
  public void cutWhenIdle(Duration limit) {
    idleMillis = (int) limit.toMillis();
  }

  public int faults() {
    return faults.get();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    // Until its thread has woken, the port may still take a client that reconnects at once.
    shut.join();
    pairs.forEach(Pair::close);
  }
}
