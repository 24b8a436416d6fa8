package coptcluster.server.tree;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.access.AccessControl;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Listener;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.settings.Failures;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's links: at most one parent, and any number of children. Safe for many threads. */
public final class Tree implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tree.class);

  private final TokenDesk desk;
  private final AccessControl access;
  private final Consumer<InetAddress> onLink;
  private final long instance = new SecureRandom().nextLong();
  private final Map<String, ChildLink> children = new ConcurrentSkipListMap<>();
  private final ParentKeeper keeper = new ParentKeeper(this::dial, this::follow);
  private final RosterFile rosterFile;
  private final QueryRelay relay;
  private final TreeQueries queries;
  private volatile boolean closing;
  private volatile @Nullable Neighbour parent;

  @GuardedBy("this")
  private Lineage lineage;

  /** {@code onLink} hears of each new link, with this node's address on it, and must not block. */
  public Tree(
      TokenDesk desk,
      AccessControl access,
      Path dataFolder,
      Executor blocking,
      Consumer<InetAddress> onLink) {
    this.desk = desk;
    this.access = access;
    this.onLink = onLink;
    this.lineage = Lineage.root(desk.nodeId());
    rosterFile = new RosterFile(dataFolder, blocking);
    relay =
        new QueryRelay(
            desk, roster(), blocking, () -> Optional.ofNullable(parent), this::neighbours);
    queries = new TreeQueries(desk, roster(), relay);
    desk.onOtherEffects(this::carryOut);
    access.keys().onChange(this::shareKeys);
  }

  private void carryOut(Effect effect) {
    Neighbour above = parent;
    if (effect instanceof Effect.SendUp up && above != null) {
      above.send(TreeCodec.toFrame(up.message()));
    } else if (effect instanceof Effect.SendDown down) {
      ChildLink child = children.get(down.child());
      if (child != null) {
        child.neighbour().send(TreeCodec.toFrame(down.message()));
      }
    }
  }

  /** Links to a parent in the background, for as long as it takes. */
  public void join(ServerAddress address) {
    keeper.keep(address, null);
  }

  /**
   * Moves to another parent, or to none. If that one refuses, the present link stays.
   *
   * @return why there is no link yet, if the parent could not be reached
   */
  Optional<String> move(@Nullable ServerAddress address) {
    try {
      keeper.keep(address, address == null ? null : dial(address));
      if (address == null) {
        desk.execute(Scheduler::parentGivenUp);
      }
      return Optional.empty();
    } catch (IOException e) {
      keeper.keep(address, null);
      return Optional.of(Failures.describe(e));
    }
  }

  private Uplink dial(ServerAddress address) throws IOException {
    return Uplink.open(
        address,
        access.nodeCredentials(),
        TreeWire.JoinTree.newBuilder()
            .setNodeId(desk.nodeId())
            .setAddress(desk.address())
            .setInstance(instance)
            .build());
  }

  private void follow(Uplink link) throws IOException {
    Neighbour above = link.parent();
    onLink.accept(link.localAddress());
    setLineage(link.lineage());
    parent = above;
    desk.execute(Scheduler::parentLinked);
    try {
      while (true) {
        TreeWire.NodeFrame message = link.next();
        above.heard();
        switch (message.getBodyCase()) {
          case ROUTED ->
              TreeCodec.down(message.getRouted())
                  .ifPresent(down -> desk.execute(scheduler -> scheduler.fromParent(down)));
          // Two nodes that take each other as parent at the same moment find out here.
          case ANCESTRY ->
              setLineage(new Lineage(message.getAncestry().getNodeIdsList()).below(desk.nodeId()));
          case KEYS -> access.keys().inherit(message.getKeys().toByteArray());
          case QUERY -> relay.serveParent(above, message.getQuery());
          case ANSWER_PART -> above.receive(message.getAnswerPart());
          case JOIN, FAREWELL, DEPARTURE, BODY_NOT_SET -> {}
        }
      }
    } finally {
      parent = null;
      desk.execute(Scheduler::parentLost);
      setLineage(Lineage.root(desk.nodeId()));
    }
  }

  private synchronized void setLineage(Lineage changed) {
    lineage = changed;
    children.values().forEach(child -> child.neighbour().send(changed.toFrame()));
  }

  private synchronized void shareKeys() {
    TreeWire.NodeFrame keys = keysFrame();
    children.values().forEach(child -> child.neighbour().send(keys));
  }

  private TreeWire.NodeFrame keysFrame() {
    return TreeWire.NodeFrame.newBuilder()
        .setKeys(ByteString.copyFrom(access.keys().export()))
        .build();
  }

  /** What serves a connection in a node's role. */
  public Conversation converse(Peer peer) {
    return new ChildLink(peer, this);
  }

  synchronized void adopt(ChildLink child) {
    TreeWire.JoinTree join = child.identity();
    var unused = lineage.below(join.getNodeId());
    ChildLink earlier = children.get(join.getNodeId());
    if (earlier != null && earlier.identity().getInstance() != join.getInstance()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "node "
              + earlier.identity().getAddress()
              + " has the same name; if this DataFolder is a copy, delete node.id in it");
    }
    // Before the child can be found, since these must be the first that it hears.
    child.neighbour().send(lineage.toFrame());
    child.neighbour().send(keysFrame());
    children.put(join.getNodeId(), child);
    roster().joined(join.getNodeId(), join.getAddress(), child.isTemporary());
    if (earlier != null) {
      earlier.peer().close();
    }
    onLink.accept(child.peer().localAddress());
    LOG.info(
        "[NODE] child {} has joined from {}",
        join.getAddress(),
        child.peer().caller().who().address());
  }

  synchronized void disown(ChildLink child, Disconnect how) {
    String id = child.identity().getNodeId();
    if (children.remove(id, child)) {
      departed(List.of(id), child.reasonFor(how), child.hasLeftForGood());
      desk.execute(scheduler -> scheduler.childLost(id));
      LOG.warn(
          "[NODE] child {} {}",
          child.identity().getAddress(),
          how == Disconnect.SILENT ? "has fallen silent" : "has left");
    }
  }

  /** Notes that a link below has ended, and tells the nodes above. */
  void departed(List<String> route, String reason, boolean forGood) {
    if (closing || route.size() >= SchedulerSettings.MAX_DEPTH) {
      return;
    }
    roster().departed(route, reason, forGood);
    TreeWire.NodeFrame news =
        TreeWire.NodeFrame.newBuilder()
            .setDeparture(
                TreeWire.Departure.newBuilder()
                    .addAllRoute(route)
                    .setReason(reason)
                    .setForGood(forGood))
            .build();
    // Through the scheduler, like the node's last reports, so that it cannot overtake them.
    desk.execute(unused -> Optional.ofNullable(parent).ifPresent(above -> above.send(news)));
  }

  void fromChild(String childId, TreeMessage.Up message) {
    desk.execute(scheduler -> scheduler.fromChild(childId, message));
  }

  boolean showsJobsTo(Caller child) {
    return access.showsJobsTo(child);
  }

  /** The way to ask other nodes. */
  public TreeQueries queries() {
    return queries;
  }

  /** Why there is no link to the parent; empty if there is one, or no try has failed yet. */
  public String parentFault() {
    return keeper.fault();
  }

  /** Empty at a root. */
  public Optional<ParentLink> parentLink() {
    return keeper.describe();
  }

  public Roster roster() {
    return rosterFile.roster();
  }

  QueryRelay relay() {
    return relay;
  }

  String nodeId() {
    return desk.nodeId();
  }

  private Map<String, Neighbour> neighbours() {
    Map<String, Neighbour> byId = new LinkedHashMap<>();
    children.forEach((id, link) -> byId.put(id, link.neighbour()));
    return byId;
  }

  List<ChildLink> children() {
    return List.copyOf(children.values());
  }

  ParentKeeper keeper() {
    return keeper;
  }

  @Override
  public void close() {
    closing = true;
    keeper.close();
    rosterFile.write();
    children().forEach(child -> child.peer().dismiss(Listener.shuttingDown()));
  }
}
