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
import coptcluster.server.scheduling.TreeMessage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Serves the connection of one child. */
final class ChildLink implements Conversation {
  private final Peer peer;
  private final Tree tree;
  private volatile TreeWire.JoinTree join = TreeWire.JoinTree.getDefaultInstance();
  private volatile @Nullable Neighbour child;
  private volatile @Nullable NodeStatus status;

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
    } else if (message.hasRouted()) {
      TreeCodec.up(message.getRouted()).ifPresent(this::pass);
    } else if (message.hasQuery()) {
      tree.queries()
          .serveChild(joined, peer.caller(), tree.showsJobsTo(peer.caller()), message.getQuery());
    } else if (message.hasAnswerPart()) {
      joined.receive(message.getAnswerPart());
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
    if (message.route().isEmpty() && message.body() instanceof TreeMessage.Report report) {
      status = report.status();
    } else if (message.route().isEmpty() && message.body() instanceof TreeMessage.Answer answer) {
      status = answer.status();
    }
    tree.fromChild(join.getNodeId(), message);
  }

  @Override
  public void onClosed(Disconnect how) {
    Neighbour joined = child;
    if (joined != null) {
      joined.lost();
      tree.disown(this, how == Disconnect.SILENT);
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
