package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * {@code getnodes}, {@code setparent} and {@code reload}, and other commands' reach over the tree.
 */
public final class TreeCommands {
  private static final String ALL = "--all";

  private final Tree tree;
  private final TokenDesk desk;
  private final TreeSettings settings;
  private final Consumer<Reply> moreInfo;

  /** {@code moreInfo} adds its lines and facts to {@code getnodes}. */
  public TreeCommands(Tree tree, TokenDesk desk, TreeSettings settings, Consumer<Reply> moreInfo) {
    this.moreInfo = moreInfo;
    this.tree = tree;
    this.desk = desk;
    this.settings = settings;
  }

  /** Call it once the commands that it extends have been registered. */
  public void register(Commands commands) {
    TreeQueries queries = tree.queries();
    commands.register(TreeSurvey.COMMAND, this::nodes);
    commands.register("setparent", this::setParent);
    commands.register("reload", this::reload);
    new LostNodes(tree.roster(), queries).register(commands);
    queries.share("reload", this::reloadHere, false);
    for (String name :
        List.of(
            "getinfo", "getjobs", "getqueue", "getnodes", "getbatch", "gethistory", "getusage")) {
      commands.extend(
          name,
          local -> {
            if (name.equals("getinfo") || name.equals("getnodes")) {
              queries.share(name, local, true);
            } else {
              queries.shareWithAdministrators(name, local);
            }
            return invocation ->
                invocation.arguments().contains(ALL)
                    ? merged(
                        queries.askWholeTree(
                            new Invocation(
                                invocation.caller(),
                                name,
                                invocation.arguments().stream()
                                    .filter(word -> !word.equals(ALL))
                                    .toList())))
                    : local.run(invocation);
          });
    }
    commands.extend(
        "interrupt",
        local -> {
          queries.share("interrupt", local, false);
          // A ThreadID means something on one node only. A job's id is unique in the cluster.
          return invocation ->
              invocation.arguments().stream().anyMatch(target -> target.contains("-"))
                  ? interruptAnywhere(invocation, local)
                  : local.run(invocation);
        });
  }

  /** Extends a command to give one answer for the cluster, unless {@code --all} asks each node. */
  public static UnaryOperator<Commands.Handler> unlessAll(Commands.Handler whole) {
    return byNode ->
        invocation -> (invocation.arguments().contains(ALL) ? byNode : whole).run(invocation);
  }

  private static Reply merged(List<NodeReply> parts) {
    Reply whole = Reply.headed(parts.size() == 1 ? "1 node" : parts.size() + " nodes");
    List<Map<String, Object>> nodes = new ArrayList<>();
    for (NodeReply part : parts) {
      Map<String, Object> facts = new LinkedHashMap<>(Map.of("node", part.address()));
      whole.line("").line("[Node] " + part.address());
      whole.lines().addAll(part.reply().lines());
      facts.putAll(part.reply().facts());
      if (part.failure() != null) {
        whole.line(
            Notice.warning(
                    "no answer for this node or those beyond it: " + part.failure().getMessage())
                .toString());
        facts.put("error", part.failure().getMessage());
      }
      nodes.add(facts);
    }
    return whole.fact("nodes", nodes);
  }

  private Reply interruptAnywhere(Invocation invocation, Commands.Handler local) {
    String job = invocation.argument("a ThreadID or a JobID from getjobs");
    try {
      return local.run(invocation).fact("node", desk.address());
    } catch (Refusal notHere) {
      // Only now need the nodes below be waited for.
    }
    List<NodeReply> parts = tree.queries().askSubtree(invocation);
    for (NodeReply part : parts) {
      if (part.failure() == null) {
        return part.reply().fact("node", part.address());
      }
    }
    Optional<String> home = tree.queries().locate(job, invocation.caller());
    if (home.isPresent() && parts.stream().noneMatch(part -> part.address().equals(home.get()))) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "job "
              + job
              + " belongs to node "
              + home.get()
              + ", and changes flow only downwards; interrupt it there or at the root");
    }
    throw requireNonNull(parts.get(0).failure());
  }

  private Reply nodes(Invocation invocation) {
    invocation.requireNoArguments();
    ParentKeeper keeper = tree.keeper();
    boolean linked = keeper.current() != null;
    String parent = keeper.parent().map(ServerAddress::toString).orElse("");
    Reply reply =
        Reply.headed("node info")
            .line(
                "  [Parent] "
                    + (parent.isEmpty() ? "(null):" + settings.parentPort() : parent)
                    + (linked ? " (Connected)" : " (Lost)"));
    List<NodeSummary> children = new ArrayList<>();
    for (NodeStatus child :
        tree.children().stream().flatMap(link -> link.status().stream()).toList()) {
      children.add(NodeSummary.of(child));
      reply.line(
          String.format(
              Locale.ROOT,
              "  [Child] Node_%s_N%04d, v%d.0=%d",
              child.address(),
              children.size(),
              Protocol.VERSION,
              child.freeTokens()));
    }
    reply.line("  Total num of child nodes is " + children.size());
    if (!linked && !keeper.fault().isEmpty()) {
      reply.line("  No link to the parent: " + keeper.fault());
    }
    NodeStatus own = desk.ask(Scheduler::status);
    reply.line(
        String.format(
            Locale.ROOT,
            "  This node is %s at %s%s",
            own.id(),
            own.address(),
            own.inventory().groups().isEmpty()
                ? ""
                : ", in groups " + String.join(", ", new TreeSet<>(own.inventory().groups()))));
    Measures load = own.sample().load();
    if (own.sample().number() > 0) {
      reply.line(
          String.format(
              Locale.ROOT,
              "  Load: CPU %.0f%%, memory %.0f%%, disk %.0f%%, network %.0f%%, %.0f new sessions",
              100 * load.cpu(),
              100 * load.memory(),
              100 * load.disk(),
              100 * load.network(),
              load.jobs()));
    }
    reply.facts(NodeSummary.of(own));
    moreInfo.accept(reply);
    return reply
        .fact("parent", parent)
        .fact("linked", linked)
        .fact("fault", keeper.fault())
        .fact("children", children);
  }

  private Reply setParent(Invocation invocation) {
    String text = invocation.argument("host:port, or none");
    ServerAddress parent =
        text.equalsIgnoreCase("none")
            ? null
            : ServerAddress.parse(text, Protocol.DEFAULT_PORT)
                .orElseThrow(
                    () ->
                        new Refusal(
                            ErrorCode.INVALID, "'" + text + "' is not host, host:port or none"));
    Optional<String> fault = tree.move(parent);
    Reply reply =
        Reply.headed(
            parent == null
                ? "server has no parent now (succeeded)"
                : "server set parent to " + parent + (fault.isEmpty() ? " (succeeded)" : ""));
    fault.ifPresent(
        cause ->
            reply.line(
                Notice.warning("[cluster] no link yet (" + cause + "); the server keeps trying")
                    .toString()));
    return reply
        .note(
            "this lasts until the server restarts; to keep it, set [Cluster] Parent and PPort in cls.ini")
        .fact("linked", parent != null && fault.isEmpty())
        .fact("survivesRestart", false);
  }

  private Reply reload(Invocation invocation) {
    invocation.requireNoArguments();
    List<NodeReply> parts = tree.queries().askSubtree(invocation);
    long below = parts.stream().filter(part -> part.failure() == null).count() - 1;
    Reply reply =
        Reply.headed("server reloaded the token usage of " + below + " nodes below it (succeeded)");
    parts.stream()
        .filter(part -> part.failure() != null)
        .forEach(
            part ->
                reply.line(
                    Notice.warning("[cluster] no answer from " + part.address()).toString()));
    return reply.fact("nodes", below);
  }

  private Reply reloadHere(Invocation invocation) {
    invocation.requireNoArguments();
    desk.execute(Scheduler::refresh);
    return Reply.headed("reloaded");
  }
}
