package coptcluster.server.tree;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.network.SecretClaim;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes queries along this node's links, and runs those that are for it. A command that changes
 * something only travels downwards, so a link gives a child no rights over its parent or its
 * siblings. Calls block.
 */
final class QueryRelay {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRelay.class);
  static final int TIMEOUT_MILLIS = 10_000;

  /** Each hop leaves itself the time to pass on what it has, when one below does not answer. */
  private static final int HOP_MILLIS = 150;

  /** Which nodes may run a handler here, besides those above. */
  enum Reach {
    NONE,
    ADMINISTRATORS,
    ALL
  }

  private record Shared(Commands.Handler handler, Reach reach) {}

  private final TokenDesk desk;
  private final Roster roster;
  private final Executor blocking;
  private final Supplier<Optional<Neighbour>> parent;
  private final Supplier<Map<String, Neighbour>> children;
  private final Map<String, Shared> shared = new ConcurrentHashMap<>();
  private final Map<String, Commands.Handler> forChildren = new ConcurrentHashMap<>();

  /** {@code children} gives them by their ids. */
  QueryRelay(
      TokenDesk desk,
      Roster roster,
      Executor blocking,
      Supplier<Optional<Neighbour>> parent,
      Supplier<Map<String, Neighbour>> children) {
    this.desk = desk;
    this.roster = roster;
    this.blocking = blocking;
    this.parent = parent;
    this.children = children;
  }

  void share(String name, Commands.Handler handler, Reach reach) {
    shared.put(name, new Shared(handler, reach));
  }

  void shareWithChildren(String name, Commands.Handler handler) {
    forChildren.put(name, handler);
  }

  void serveChild(Neighbour child, Caller link, boolean showsJobs, TreeWire.TreeQuery query) {
    Commands.Handler own = forChildren.get(query.getCommand());
    child.serve(
        query,
        desk.address(),
        blocking,
        own == null
            ? asked -> fromChild(asked, showsJobs)
            : asked -> List.of(run(own, link, asked)));
  }

  private List<TreeWire.NodeAnswer> fromChild(TreeWire.TreeQuery query, boolean showsJobs) {
    Shared command = shared.get(query.getCommand());
    if (command != null && command.reach == Reach.ADMINISTRATORS && !showsJobs) {
      return List.of(
          Neighbour.failure(
              desk.address(),
              new Refusal(
                  ErrorCode.FORBIDDEN,
                  "it shows its jobs only to a child with the same [Main] AdminPassWd or, if it has none, to one on its [ToolList]; run the command at the root")));
    }
    return upwards(query);
  }

  void serveParent(Neighbour above, TreeWire.TreeQuery query) {
    above.serve(query, desk.address(), blocking, this::downwards);
  }

  /** The answers of the whole tree, or of its root alone. */
  List<TreeWire.NodeAnswer> upwards(TreeWire.TreeQuery query) {
    Shared command = shared.get(query.getCommand());
    Optional<Neighbour> above = parent.get();
    if (command == null || command.reach == Reach.NONE) {
      return List.of(
          Neighbour.failure(
              desk.address(), new Refusal(ErrorCode.FORBIDDEN, notUpwards(query.getCommand()))));
    } else if (above.isPresent()) {
      List<TreeWire.NodeAnswer> answers = above.get().askIfAlive(hop(query)).join();
      boolean withheld =
          answers.size() == 1
              && answers.get(0).getFailure().getCode() == ErrorCode.FORBIDDEN.number();
      return withheld && command.reach == Reach.ADMINISTRATORS
          ? Stream.concat(answers.stream(), downwards(query).stream()).toList()
          : answers;
    }
    return query.getRootOnly() ? List.of(here(query)) : downwards(query);
  }

  /** The answers of this node and of all below it, or of the query's target alone. */
  List<TreeWire.NodeAnswer> downwards(TreeWire.TreeQuery query) {
    if (!query.getTarget().isEmpty()) {
      return query.getTarget().equals(desk.nodeName())
          ? List.of(here(query))
          : towardsTarget(query);
    }
    Supplier<List<TreeWire.NodeAnswer>> below = askChildren(query);
    return Stream.concat(Stream.of(here(query)), below.get().stream()).toList();
  }

  /** Sends the query to all children at once. The result waits for their answers. */
  Supplier<List<TreeWire.NodeAnswer>> askChildren(TreeWire.TreeQuery query) {
    List<CompletableFuture<List<TreeWire.NodeAnswer>>> branches =
        children.get().values().stream().map(child -> child.askIfAlive(hop(query))).toList();
    return () -> branches.stream().flatMap(branch -> branch.join().stream()).toList();
  }

  private List<TreeWire.NodeAnswer> towardsTarget(TreeWire.TreeQuery query) {
    return roster
        .named(query.getTarget())
        .map(target -> children.get().get(target.route().get(0)))
        .map(child -> child.askIfAlive(hop(query)).join())
        .orElse(List.of());
  }

  /** The parent's answers; none without a parent. */
  List<TreeWire.NodeAnswer> askParent(TreeWire.TreeQuery query) {
    return parent.get().map(above -> above.ask(query).join()).orElse(List.of());
  }

  /** The same, but it waits only for as long as the parent shows signs of life. */
  List<TreeWire.NodeAnswer> askParentIfAlive(TreeWire.TreeQuery query) {
    return parent.get().map(above -> above.askIfAlive(query).join()).orElse(List.of());
  }

  /** Also what a parent says of a query that it does not know. */
  static String notUpwards(String command) {
    return "a child cannot run " + command + " on the nodes above it";
  }

  private static TreeWire.TreeQuery hop(TreeWire.TreeQuery query) {
    return query.toBuilder()
        .setTimeoutMillis(
            Math.max(0, Math.min(query.getTimeoutMillis(), TIMEOUT_MILLIS) - HOP_MILLIS))
        .build();
  }

  private TreeWire.NodeAnswer here(TreeWire.TreeQuery query) {
    Shared command = shared.get(query.getCommand());
    if (command == null) {
      return Neighbour.failure(
          desk.address(),
          new Refusal(
              ErrorCode.UNSUPPORTED,
              "this node does not take " + query.getCommand() + " from other nodes"));
    }
    try {
      Caller caller =
          new Caller(
              query.getOrdinary() ? Wire.Role.ROLE_CLIENT : Wire.Role.ROLE_TOOL,
              InetAddress.getByAddress(query.getAddress().toByteArray()),
              query.getUser(),
              query.getMachine(),
              query.getProven(),
              false,
              query.getFingerprint().isEmpty()
                  ? SecretClaim.NONE
                  : new SecretClaim(query.getFingerprint(), true));
      return run(command.handler, caller, query);
    } catch (UnknownHostException e) {
      return Neighbour.failure(
          desk.address(), new Refusal(ErrorCode.PROTOCOL, "the query names no address"));
    }
  }

  private TreeWire.NodeAnswer run(
      Commands.Handler handler, Caller caller, TreeWire.TreeQuery query) {
    try {
      Reply reply =
          handler.run(new Invocation(caller, query.getCommand(), query.getArgumentsList()));
      return TreeWire.NodeAnswer.newBuilder()
          .setAddress(desk.address())
          .addAllLines(reply.lines())
          .setJson(Json.write(reply.facts()))
          .build();
    } catch (Refusal refusal) {
      return Neighbour.failure(desk.address(), refusal);
    } catch (RuntimeException e) {
      LOG.error("internal error in query {}: {}", query.getCommand(), e.toString(), e);
      return Neighbour.failure(
          desk.address(), new Refusal(ErrorCode.INTERNAL, "internal error; see that node's log"));
    }
  }
}
