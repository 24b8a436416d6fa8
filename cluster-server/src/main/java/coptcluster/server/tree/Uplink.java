package coptcluster.server.tree;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.link.Connector;
import coptcluster.link.Exchange;
import coptcluster.link.SocketLink;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;
import coptcluster.settings.ServerAddress;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** One connection to a parent that has accepted this node. */
final class Uplink implements AutoCloseable {
  /** Above a full queue's worth of requests, which a node sends at once when it joins. */
  private static final int MAX_UNSENT_FRAMES = 1_000_000;

  private static final long FAREWELL_MILLIS = 1_000;

  private final SocketLink link;
  private final Exchange fromParent;
  private final Lineage lineage;
  private final Neighbour parent;
  private final ThreadPoolExecutor writer;

  private Uplink(ServerAddress address, SocketLink link, Exchange fromParent, Lineage lineage) {
    this.link = link;
    this.fromParent = fromParent;
    this.lineage = lineage;
    this.parent = new Neighbour(address.toString(), this::send);
    // A parent that takes nothing is as good as lost, and all is said again on the next link.
    this.writer =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_UNSENT_FRAMES),
            new DefaultThreadFactory("uplink", true),
            (task, full) -> link.close());
  }

  /**
   * Connects and joins.
   *
   * @throws Refusal if the parent says no
   */
  static Uplink open(ServerAddress address, Credentials credentials, TreeWire.JoinTree join)
      throws IOException {
    SocketLink link = Connector.connect(address, Wire.Role.ROLE_NODE, credentials);
    try {
      Exchange exchange =
          link.ask(
              Messages.frame(0)
                  .setNode(TreeWire.NodeFrame.newBuilder().setJoin(join).build().toByteString()));
      Lineage above = new Lineage(TreeCodec.unwrap(exchange.next()).getAncestry().getNodeIdsList());
      return new Uplink(address, link, exchange, above.below(join.getNodeId()));
    } catch (IOException | RuntimeException e) {
      link.close();
      throw e;
    }
  }

  private void send(TreeWire.NodeFrame frame) {
    writer.execute(() -> link.send(Messages.frame(0).setNode(frame.toByteString())));
  }

  /** Waits for the parent's next message. */
  TreeWire.NodeFrame next() throws IOException {
    return TreeCodec.unwrap(fromParent.next());
  }

  /** This node's lineage at the time of joining. */
  Lineage lineage() {
    return lineage;
  }

  Neighbour parent() {
    return parent;
  }

  InetAddress localAddress() {
    return link.localAddress();
  }

  /** Closes the link, and first tells the parent why, unless the parent takes nothing. */
  void leave(boolean moved) {
    send(
        TreeWire.NodeFrame.newBuilder()
            .setFarewell(TreeWire.Farewell.newBuilder().setMoved(moved))
            .build());
    CompletableFuture<Boolean> sent = new CompletableFuture<>();
    writer.execute(() -> sent.complete(true));
    sent.completeOnTimeout(false, FAREWELL_MILLIS, MILLISECONDS).join();
    close();
  }

  @Override
  public void close() {
    link.close();
    writer.shutdownNow();
    parent.lost();
  }
}
