package coptcluster.server.tree;

import com.google.protobuf.ByteString;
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
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Scheduler;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a command on other nodes. A command that changes something only travels downwards, so a link
 * gives a child no rights over its parent or its siblings. Calls block.
 */
public final class TreeQueries {
  private static final String LOCATE = "locate";
  private static final int TIMEOUT_MILLIS = 10_000;

  /** Each hop leaves itself the time to pass on what it has, when one below does not answer. */
  private static final int HOP_MILLIS = 150;

  /** Which nodes may run a handler here, besides those above. */
  private enum Reach {
    NONE,
    ADMINISTRATORS,
    ALL
  }

  private record Shared(Commands.Handler handler, Reach reach) {}

  private final TokenDesk desk;
  private final Executor blocking;
  private final Supplier<Optional<Neighbour>> parent;
  private final Supplier<List<Neighbour>> children;
  private final Map<String, Shared> shared = new ConcurrentHashMap<>();
  private final Map<String, Commands.Handler> forChildren = new ConcurrentHashMap<>();

  TreeQueries(
      TokenDesk desk,
      Executor blocking,
      Supplier<Optional<Neighbour>> parent,
      Supplier<List<Neighbour>> children) {
    this.desk = desk;
    this.blocking = blocking;
    this.parent = parent;
    this.children = children;
    share(LOCATE, this::locateHere, true);
  }

  /** Lets other nodes run a handler here: any node if it only reads, else those above. */
  public void share(String name, Commands.Handler handler, boolean readsOnly) {
    shared.put(name, new Shared(handler, readsOnly ? Reach.ALL : Reach.NONE));
  }

  /**
   * Shares a handler that shows jobs. A child may pass it upwards only if it is trusted with them.
   */
  void shareWithAdministrators(String name, Commands.Handler handler) {
    shared.put(name, new Shared(handler, Reach.ADMINISTRATORS));
  }

  /** Lets a child run a handler here. The caller is that of the link, as its login showed it. */
  public void shareWithChildren(String name, Commands.Handler handler) {
    forChildren.put(name, handler);
  }

  /** Runs what the parent has shared with its children. */
  public NodeReply askParent(String name, String argument) {
    TreeWire.TreeQuery query =
        TreeWire.TreeQuery.newBuilder()
            .setCommand(name)
            .addArguments(argument)
            .setTimeoutMillis(TIMEOUT_MILLIS)
            .build();
    return parent
        .get()
        .flatMap(above -> above.ask(query).join().stream().findFirst())
        .map(NodeReply::of)
        .orElseGet(
            () ->
                NodeReply.of(
                    Neighbour.failure(
                        "", new Refusal(ErrorCode.UNREACHABLE, "there is no link to a parent"))));
  }

  /** Every node's answer to a command that only reads, each parent's before its children's. */
  public List<NodeReply> askWholeTree(Invocation invocation) {
    return replies(upwards(query(invocation).build()));
  }

  /** The answers of this node and of all below it. */
  public List<NodeReply> askSubtree(Invocation invocation) {
    return replies(downwards(query(invocation).build()));
  }

  /** The address of the node that issued a job's id, if it is in the tree now. */
  public Optional<String> locate(String jobId, Caller caller) {
    return locateAll(jobId, caller).stream().findFirst();
  }

  /** The addresses of all nodes in the tree that have the name with which a job's id begins. */
  public List<String> locateAll(String jobId, Caller caller) {
    String nodeName = jobId.substring(0, Math.max(0, jobId.indexOf('-')));
    TreeWire.TreeQuery query =
        query(new Invocation(caller, LOCATE, List.of(nodeName))).setRootOnly(true).build();
    return upwards(query).stream().flatMap(answer -> answer.getLinesList().stream()).toList();
  }

  private Reply locateHere(Invocation invocation) {
    String prefix = invocation.argument("a node's name") + "-";
    return new Reply(
        desk.ask(Scheduler::knownNodes).stream()
            .filter(node -> node.id().startsWith(prefix))
            .map(NodeStatus::address)
            .toList(),
        Map.of());
  }

  void serveChild(Neighbour child, Caller link, boolean showsJobs, TreeWire.TreeQuery query) {
    Commands.Handler own = forChildren.get(query.getCommand());
    child.serve(
        query,
        desk.address(),
        blocking,
        own == null
            ? asked -> fromChild(asked, showsJobs)
            : asked -> List.of(answer(own, link, asked)));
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

  private List<TreeWire.NodeAnswer> upwards(TreeWire.TreeQuery query) {
    Shared command = shared.get(query.getCommand());
    Optional<Neighbour> above = parent.get();
    if (command == null || command.reach == Reach.NONE) {
      return List.of(
          Neighbour.failure(
              desk.address(),
              new Refusal(
                  ErrorCode.FORBIDDEN,
                  "a child cannot run " + query.getCommand() + " on the nodes above it")));
    } else if (above.isPresent()) {
      List<TreeWire.NodeAnswer> answers = above.get().ask(hop(query)).join();
      boolean withheld =
          answers.size() == 1
              && answers.get(0).getFailure().getCode() == ErrorCode.FORBIDDEN.number();
      return withheld && command.reach == Reach.ADMINISTRATORS
          ? Stream.concat(answers.stream(), downwards(query).stream()).toList()
          : answers;
    }
    return query.getRootOnly() ? List.of(here(query)) : downwards(query);
  }

  private List<TreeWire.NodeAnswer> downwards(TreeWire.TreeQuery query) {
    List<CompletableFuture<List<TreeWire.NodeAnswer>>> below =
        children.get().stream().map(child -> child.ask(hop(query))).toList();
    List<TreeWire.NodeAnswer> answers = new ArrayList<>(List.of(here(query)));
    below.forEach(branch -> answers.addAll(branch.join()));
    return answers;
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
              Wire.Role.ROLE_TOOL,
              InetAddress.getByAddress(query.getAddress().toByteArray()),
              query.getUser(),
              query.getMachine(),
              query.getProven(),
              false,
              query.getFingerprint().isEmpty()
                  ? SecretClaim.NONE
                  : new SecretClaim(query.getFingerprint(), true));
      return answer(command.handler, caller, query);
    } catch (UnknownHostException e) {
      return Neighbour.failure(
          desk.address(), new Refusal(ErrorCode.PROTOCOL, "the query names no address"));
    }
  }

  private TreeWire.NodeAnswer answer(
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
    }
  }

  private static TreeWire.TreeQuery.Builder query(Invocation invocation) {
    Caller caller = invocation.caller();
    return TreeWire.TreeQuery.newBuilder()
        .setCommand(invocation.name())
        .addAllArguments(invocation.arguments())
        .setUser(caller.user())
        .setMachine(caller.machine())
        .setProven(caller.proven())
        .setFingerprint(caller.provenFingerprint().orElse(""))
        .setAddress(ByteString.copyFrom(caller.address().getAddress()))
        .setTimeoutMillis(TIMEOUT_MILLIS);
  }

  private static List<NodeReply> replies(List<TreeWire.NodeAnswer> answers) {
    return answers.stream().map(NodeReply::of).toList();
  }
}
