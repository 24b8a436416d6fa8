package coptcluster.server.console;

import coptcluster.protocol.Protocol;
import coptcluster.server.console.ClusterView.State;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.tree.Member;
import coptcluster.server.tree.ParentLink;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a node knows of its cluster at one moment, and the view that follows from it. Policy
 * alone: there is no I/O here.
 *
 * @param nowMillis {@code time} on the roster's clock
 */
record ClusterPicture(
    Instant time,
    long nowMillis,
    NodeStatus own,
    NodeWork ownWork,
    List<Member> members,
    WorkMemory.Snapshot below) {

  ClusterView view(
      Predicate<NodeWork.Held> isShown, @Nullable ParentLink parent, @Nullable Object provision) {
    List<ClusterView.Node> nodes = new ArrayList<>(List.of(ownNode()));
    List<Holder> holders = new ArrayList<>(shown(ownWork, isShown).toList());
    Map<String, String> addresses = new HashMap<>();
    members.forEach(member -> addresses.put(member.name(), member.address()));
    for (Member member : members) {
      // A lost node's sessions fail over, so its last holders would be counted twice.
      Optional<NodeWork> work =
          below.of(member).filter(known -> member.loss() == null).map(WorkMemory.Known::work);
      ClusterView.Node node =
          node(
              member,
              addresses.getOrDefault(member.parentName(), own.address()),
              work.map(NodeWork::waiting).orElse(0));
      nodes.add(node);
      work.stream()
          .flatMap(told -> shown(told, isShown))
          .forEach(holder -> holders.add(node.old() ? holder.asOld() : holder));
    }
    return new ClusterView(
        time.toString(),
        own.address(),
        Protocol.productVersion(),
        parent,
        tokens(nodes),
        nodes.stream().mapToInt(ClusterView.Node::waiting).sum(),
        nodes,
        holders,
        provision);
  }

  private static Stream<Holder> shown(NodeWork work, Predicate<NodeWork.Held> isShown) {
    return work.held().stream().filter(isShown).map(NodeWork.Held::holder);
  }

  private static ClusterView.ClusterTokens tokens(List<ClusterView.Node> nodes) {
    long used = 0;
    long total = 0;
    long free = 0;
    for (ClusterView.Node node : nodes) {
      if (node.state() != State.LOST) {
        used += node.tokens().used();
        total += node.tokens().total();
        free += node.state() == State.READY ? node.tokens().total() - node.tokens().used() : 0;
      }
    }
    return new ClusterView.ClusterTokens(used, total, free);
  }

  private ClusterView.Node ownNode() {
    return new ClusterView.Node(
        own.address(),
        Member.nameIn(own.id()),
        null,
        true,
        state(own),
        isDraining(own),
        time.toString(),
        false,
        null,
        tokens(own),
        ownWork.waiting(),
        engines(own),
        groups(own),
        load(own));
  }

  private ClusterView.Node node(Member member, String parent, int waiting) {
    NodeStatus status = member.status();
    Member.Loss loss = member.loss();
    State state;
    if (loss != null) {
      state = State.LOST;
    } else if (member.isSilent(nowMillis) || below.isUnanswered(member)) {
      state = State.SILENT;
    } else {
      state = status == null ? State.NO_TOKENS : state(status);
    }
    String heard =
        loss != null && status == null
            ? loss.since()
            : time.minusMillis(nowMillis - member.heardMillis()).toString();
    return new ClusterView.Node(
        member.address(),
        member.name(),
        parent,
        false,
        state,
        status != null && isDraining(status),
        heard,
        state == State.LOST || state == State.SILENT || below.isOld(member, nowMillis),
        loss,
        status == null ? new ClusterView.Tokens(0, 0) : tokens(status),
        waiting,
        status == null ? List.of() : engines(status),
        status == null ? List.of() : groups(status),
        status == null ? null : load(status));
  }

  private static State state(NodeStatus node) {
    if (isDraining(node)) {
      return State.DRAINING;
    } else if (node.pauses().contains(Pause.MEMORY)) {
      return State.LOW_MEMORY;
    } else if (node.inventory().tokens() == 0) {
      return State.NO_TOKENS;
    }
    return node.freeTokens() == 0 ? State.FULL : State.READY;
  }

  private static boolean isDraining(NodeStatus node) {
    return node.pauses().contains(Pause.DRAINING);
  }

  private static ClusterView.Tokens tokens(NodeStatus node) {
    return new ClusterView.Tokens(node.used().tokens(), node.inventory().tokens());
  }

  private static List<String> engines(NodeStatus node) {
    return node.inventory().engines().stream().map(Object::toString).toList();
  }

  private static List<String> groups(NodeStatus node) {
    return node.inventory().groups().stream().sorted().toList();
  }

  private static ClusterView.@Nullable Load load(NodeStatus node) {
    Measures load = node.sample().load();
    return node.sample().number() == 0 ? null : new ClusterView.Load(load.cpu(), load.memory());
  }
}
