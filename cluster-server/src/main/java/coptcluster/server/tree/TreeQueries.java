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
import coptcluster.server.scheduling.node.Scheduler;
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
 * Puts a {@link Query} to other nodes, or runs an administrator's command there. A command that
 * changes something only travels downwards, so a link gives a child no rights over its parent or
 * its siblings. Calls block.
 */
public final class TreeQueries {
  private static final Query<String, List<String>> LOCATE =
      new Query<>("locate", QueryCodec.NAME, QueryCodec.ADDRESSES);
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
    answer(LOCATE, (caller, nodeName) -> locateHere(nodeName));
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

  /**
   * Answers a query from any node of the tree. The caller is whoever that node says it is, so a
   * query that changes something must carry its own proof.
   */
  public <Q, A> void answer(Query<Q, A> query, Query.Handler<Q, A> handler) {
    share(query.name(), query.toCommand(handler), true);
  }

  /**
   * Answers a query from this node or one above it. The caller is in the tool's role if it is an
   * administrator where it asked, and in a client's role otherwise.
   */
  public <Q, A> void answerAbove(Query<Q, A> query, Query.Handler<Q, A> handler) {
    share(query.name(), query.toCommand(handler), false);
  }

  /**
   * The answers of this node and of all below it. A node that hangs holds this up for two seconds
   * at most, and only until it is known to hang. This node's own refusal is thrown.
   */
  public <Q, A> Answers<A> gather(Query<Q, A> query, Caller caller, Q question) {
    List<Answers.Given<A>> given = new ArrayList<>();
    List<MissingNode> missing = new ArrayList<>();
    for (NodeReply node : askSubtree(query.toInvocation(caller, question))) {
      if (node.failure() == null || given.isEmpty()) {
        given.add(new Answers.Given<>(node.address(), query.read(node)));
      } else {
        missing.add(new MissingNode(node.address(), node.failure().getMessage()));
      }
    }
    return new Answers<>(given, missing);
  }

  /**
   * The answer of one node: this one, or one below it.
   *
   * @param node its address, or its name, with which the ids of its jobs and sessions begin
   * @throws Refusal the node's own; NOT_FOUND if there is no such node here or below; UNREACHABLE
   *     if it is lost or silent
   */
  public <Q, A> A askNode(String node, Query<Q, A> query, Caller caller, Q question) {
    String address =
        desk.ask(Scheduler::knownNodes).stream()
            .filter(known -> known.id().startsWith(node + "-"))
            .map(NodeStatus::address)
            .findFirst()
            .orElse(node);
    return query.read(
        askSubtree(query.toInvocation(caller, question)).stream()
            .filter(reply -> reply.address().equals(address))
            .findFirst()
            .orElseThrow(() -> new Refusal(ErrorCode.NOT_FOUND, "there is no node " + node)));
  }

  /** Answers a query from a child. The caller is that of the link, as its login showed it. */
  public <Q, A> void answerChildren(Query<Q, A> query, Query.Handler<Q, A> handler) {
    forChildren.put(query.name(), query.toCommand(handler));
  }

  /** The parent's answer. Empty if there is none, or it refuses or does not answer. */
  public <Q, A> Optional<A> askParent(Query<Q, A> query, Q question) {
    TreeWire.TreeQuery asked =
        TreeWire.TreeQuery.newBuilder()
            .setCommand(query.name())
            .addAllArguments(query.question().write().apply(question))
            .setTimeoutMillis(TIMEOUT_MILLIS)
            .build();
    return parent
        .get()
        .flatMap(above -> replies(above.ask(asked).join()).stream().findFirst())
        .filter(NodeReply::isAnswered)
        .map(query::read);
  }

  /** The answers of the whole tree. A node that refuses or does not answer is left out. */
  public <Q, A> List<A> askAll(Query<Q, A> query, Caller caller, Q question) {
    return askWholeTree(query.toInvocation(caller, question)).stream()
        .filter(NodeReply::isAnswered)
        .map(query::read)
        .toList();
  }

  /** The addresses of the nodes that say yes, each parent's before its children's. */
  public <Q> List<String> nodesThatHave(Query<Q, Boolean> query, Caller caller, Q subject) {
    return askWholeTree(query.toInvocation(caller, subject)).stream()
        .filter(node -> node.isAnswered() && query.read(node))
        .map(NodeReply::address)
        .toList();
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
        query(LOCATE.toInvocation(caller, nodeName)).setRootOnly(true).build();
    return replies(upwards(query)).stream()
        .filter(NodeReply::isAnswered)
        .flatMap(root -> LOCATE.read(root).stream())
        .toList();
  }

  private List<String> locateHere(String nodeName) {
    return desk.ask(Scheduler::knownNodes).stream()
        .filter(node -> node.id().startsWith(nodeName + "-"))
        .map(NodeStatus::address)
        .toList();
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
    }
  }

  private static TreeWire.TreeQuery.Builder query(Invocation invocation) {
    Caller caller = invocation.caller();
    return TreeWire.TreeQuery.newBuilder()
        .setCommand(invocation.name())
        .addAllArguments(invocation.arguments())
        .setUser(caller.user())
        .setMachine(caller.machine())
        .setOrdinary(caller.role() != Wire.Role.ROLE_TOOL)
        .setProven(caller.proven())
        .setFingerprint(caller.provenFingerprint().orElse(""))
        .setAddress(ByteString.copyFrom(caller.address().getAddress()))
        .setTimeoutMillis(TIMEOUT_MILLIS);
  }

  private static List<NodeReply> replies(List<TreeWire.NodeAnswer> answers) {
    return answers.stream().map(NodeReply::of).toList();
  }
}
