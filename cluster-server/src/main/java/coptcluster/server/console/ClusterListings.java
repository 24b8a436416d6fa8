package coptcluster.server.console;

import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * Adds the nodes below to {@code getinfo}, {@code getjobs} and {@code getqueue}. With {@code
 * --all}, each node answers for itself instead.
 */
final class ClusterListings {
  private static final List<String> HOLDERS =
      List.of("Node", "Duration(s)", "ClientID", "State", "Engine", "JobID", "SessionID", "Tokens");

  private final Console console;

  ClusterListings(Console console) {
    this.console = console;
  }

  void register(Commands commands) {
    widen(commands, "getinfo", (asked, own) -> addTotals(own.run(asked)));
    widen(commands, "getjobs", (asked, own) -> addHolders(own.run(asked)));
    widen(commands, "getqueue", (asked, own) -> queue(asked));
  }

  private void widen(
      Commands commands, String name, BiFunction<Invocation, Commands.Handler, Reply> wide) {
    commands.extend(
        name,
        own ->
            asked ->
                console.isAlone() || !asked.arguments().isEmpty()
                    ? own.run(asked)
                    : wide.apply(asked, own));
  }

  private Reply addTotals(Reply reply) {
    ClusterView view = console.view();
    int lost = view.count(ClusterView.State.LOST);
    int silent = view.count(ClusterView.State.SILENT);
    reply.line(
        "  With the nodes below: tokens %d in use, %d free, %d in all; waiting %d; nodes %d linked, %d silent, %d lost"
            .formatted(
                view.tokens().used(),
                view.tokens().free(),
                view.tokens().total(),
                view.waiting(),
                view.nodes().size() - lost,
                silent,
                lost));
    return reply.fact(
        "cluster",
        new Totals(view.tokens(), view.waiting(), view.nodes().size() - lost, silent, lost));
  }

  record Totals(
      ClusterView.ClusterTokens tokens,
      int waiting,
      int linkedNodes,
      int silentNodes,
      int lostNodes) {}

  /** They get a table of their own, since scripts take a ThreadID for one of this node's. */
  private Reply addHolders(Reply reply) {
    ClusterView view = console.freshView();
    List<Holder> below =
        view.holders().stream().filter(holder -> !holder.node().equals(view.node())).toList();
    List<List<String>> rows = new ArrayList<>(List.of(HOLDERS));
    for (Holder holder : below) {
      rows.add(
          List.of(
              Reply.word(holder.node()),
              Long.toString((long) holder.seconds()),
              Reply.word(holder.user() + "@" + holder.machine()),
              holder.state(),
              holder.engine(),
              Objects.toString(holder.job(), "-"),
              holder.session(),
              Integer.toString(holder.tokens())));
    }
    if (!below.isEmpty()) {
      reply.note("on the nodes below").table(rows);
    }
    for (ClusterView.Node node : view.nodes()) {
      if (node.lost() != null) {
        reply.warn("node " + node.node() + " is lost: " + node.lost().reason());
      } else if (node.old()) {
        reply.warn(
            "node %s gave no answer, so its sessions are missing or as last heard; getjobs --all asks it directly"
                .formatted(node.node()));
      }
    }
    return reply.fact("below", below);
  }

  private Reply queue(Invocation invocation) {
    ClusterQueue.Page page = console.queue().first(invocation.caller(), Integer.MAX_VALUE);
    Reply reply = QueueListing.of(page.waiters(), true);
    if (page.total() > page.waiters().size()) {
      reply.warn(
          page.total()
              - page.waiters().size()
              + " more wait below; --node lists all of one node's");
    }
    page.missing().forEach(node -> reply.warn(node.warning()));
    return reply;
  }
}
