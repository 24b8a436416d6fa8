package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the connection of one child. */
final class ChildLink implements Conversation {
  private final Peer peer;
  private final Tree tree;
  private volatile TreeWire.JoinTree join = TreeWire.JoinTree.getDefaultInstance();
  private volatile @Nullable Neighbour child;
  private volatile @Nullable NodeStatus status;
  private volatile TreeWire.@Nullable Farewell farewell;

  ChildLink(Peer peer, Tree tree) {
    this.peer = peer;
    this.tree = tree;
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    TreeWire.NodeFrame message = TreeCodec.unwrap(frame);
    Neighbour joined = child;
    if ((joined == null) != message.hasJoin()) {
      throw new Refusal(ErrorCode.PROTOCOL, "a node joins once, and before all else");
    } else if (joined == null) {
      join(frame.getRequestId(), message.getJoin());
      return;
    }
    joined.heard();
    if (message.hasRouted()) {
      TreeCodec.up(message.getRouted()).ifPresent(this::pass);
    } else if (message.hasQuery()) {
      tree.relay()
          .serveChild(joined, peer.caller(), tree.showsJobsTo(peer.caller()), message.getQuery());
    } else if (message.hasAnswerPart()) {
      joined.receive(message.getAnswerPart());
    } else if (message.hasFarewell()) {
      farewell = message.getFarewell();
    } else if (message.hasDeparture() && message.getDeparture().getRouteCount() > 0) {
      TreeWire.Departure left = message.getDeparture();
      tree.departed(routeTo(left.getRouteList()), left.getReason(), left.getForGood());
    }
  }

  private void join(long requestId, TreeWire.JoinTree asked) {
    if (asked.getNodeId().isEmpty()
        || asked.getSerializedSize() > Protocol.MAX_HANDSHAKE_FRAME_BYTES) {
      throw new Refusal(ErrorCode.PROTOCOL, "a node's id is missing or too long");
    }
    join = asked;
    child =
        new Neighbour(
            asked.getAddress(),
            message ->
                peer.send(Messages.frame(requestId).setNode(message.toByteString()).build()));
    try {
      tree.adopt(this);
    } catch (Refusal refusal) {
      child = null;
      throw refusal;
    }
  }

  private void pass(TreeMessage.Up message) {
    List<String> route = routeTo(message.route());
    if (message.body() instanceof TreeMessage.Report report) {
      note(route, report.status());
    } else if (message.body() instanceof TreeMessage.Answer answer) {
      note(route, answer.status());
    } else if (message.body() instanceof TreeMessage.ChildLost lost) {
      // A node of release 0.1.0 sends only this. Any other has given the reason already.
      tree.roster().departed(append(route, List.of(lost.child())), "its link has ended", false);
    }
    tree.fromChild(join.getNodeId(), message);
  }

  private void note(List<String> route, NodeStatus reported) {
    if (route.size() == 1) {
      status = reported;
      neighbour().setAddress(reported.address());
    }
    // In the moment before a cycle is refused, this node's own reports come round to it.
    if (route.size() < SchedulerSettings.MAX_DEPTH && !route.contains(tree.nodeId())) {
      tree.roster().heard(route, reported);
    }
  }

  private List<String> routeTo(List<String> belowChild) {
    return append(List.of(join.getNodeId()), belowChild);
  }

  private static List<String> append(List<String> upper, List<String> lower) {
    return Stream.concat(upper.stream(), lower.stream()).toList();
  }

  /** Only a node that this one has submitted to Slurm logs in with a key. */
  boolean isTemporary() {
    return peer.caller().proven();
  }

  /** Whether it has left on purpose, and is not expected back. */
  boolean hasLeftForGood() {
    TreeWire.Farewell last = farewell;
    return last != null && (last.getMoved() || isTemporary());
  }

  String reasonFor(Disconnect how) {
    if (farewell != null) {
      return "it was shut down";
    }
    return how == Disconnect.SILENT
        ? "it fell silent; it may hang, or its machine or network may be down"
        : "its link broke without warning; its process may have ended";
  }

  @Override
  public void onClosed(Disconnect how) {
    Neighbour joined = child;
    if (joined != null) {
      joined.lost();
      tree.disown(this, how);
    }
  }

  TreeWire.JoinTree identity() {
    return join;
  }

  Neighbour neighbour() {
    return requireNonNull(child);
  }

  /** What the child last said of itself. */
  Optional<NodeStatus> status() {
    return Optional.ofNullable(status);
  }

  Peer peer() {
    return peer;
  }
}
