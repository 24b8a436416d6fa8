package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.QueryRelay.Reach;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts a {@link Query} to other nodes, or runs an administrator's command there. Calls block. */
public final class TreeQueries {
  private static final Query<String, List<String>> LOCATE =
      new Query<>("locate", QueryCodec.NAME, QueryCodec.ADDRESSES);
  private static final String CUT_OFF = "a node above it does not answer";

  private final TokenDesk desk;
  private final Roster roster;
  private final QueryRelay relay;

  /** This node's own answers are taken from these, which spares them the way through JSON. */
  private final Map<String, Query.Handler<?, ?>> ownHandlers = new ConcurrentHashMap<>();

  TreeQueries(TokenDesk desk, Roster roster, QueryRelay relay) {
    this.desk = desk;
    this.roster = roster;
    this.relay = relay;
    answer(LOCATE, (caller, nodeName) -> locateHere(nodeName));
  }

  /** Lets other nodes run a handler here: any node if it only reads, else those above. */
  public void share(String name, Commands.Handler handler, boolean readsOnly) {
    relay.share(name, handler, readsOnly ? Reach.ALL : Reach.NONE);
  }

  /**
   * Shares a handler that shows jobs. A child may pass it upwards only if it is trusted with them.
   */
  void shareWithAdministrators(String name, Commands.Handler handler) {
    relay.share(name, handler, Reach.ADMINISTRATORS);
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
    ownHandlers.put(query.name(), handler);
  }

  /**
   * The answers of this node and of all below it. A node that hangs holds this up for two seconds
   * at most, and only until it is known to hang. This node's own refusal is thrown.
   */
  public <Q, A> Answers<A> gather(Query<Q, A> query, Caller caller, Q question) {
    List<Answers.Given<A>> given = new ArrayList<>();
    List<Member> members = roster.members();
    Supplier<List<TreeWire.NodeAnswer>> below =
        members.isEmpty()
            ? List::of
            : relay.askChildren(query(query.toInvocation(caller, question)).build());
    given.add(new Answers.Given<>(desk.address(), answerHere(query, caller, question)));
    Map<String, String> missing = new LinkedHashMap<>();
    members.forEach(member -> missing.put(member.address(), absence(member)));
    for (NodeReply node : replies(below.get())) {
      if (node.failure() == null) {
        given.add(new Answers.Given<>(node.address(), query.read(node)));
      } else {
        missing.put(node.address(), reason(node.failure()));
      }
    }
    given.forEach(answer -> missing.remove(answer.node()));
    return new Answers<>(
        given,
        missing.entrySet().stream()
            .map(node -> new MissingNode(node.getKey(), node.getValue()))
            .toList());
  }

  @SuppressWarnings("unchecked") // A handler is kept under the name of the query that it is for.
  private <Q, A> A answerHere(Query<Q, A> query, Caller caller, Q question) {
    return ((Query.Handler<Q, A>) requireNonNull(ownHandlers.get(query.name()), query.name()))
        .answer(caller, question);
  }

  /** Why a node has given neither an answer nor a refusal. */
  private static String absence(Member member) {
    Member.Loss loss = member.loss();
    return loss == null
        ? CUT_OFF
        : "it has been lost since " + loss.since() + " (" + loss.reason() + ")";
  }

  private static String reason(Refusal failure) {
    return isUnknownQuery(failure) ? MissingNode.EARLIER_RELEASE : failure.getMessage();
  }

  private static boolean isUnknownQuery(Refusal failure) {
    return failure.code() == ErrorCode.UNSUPPORTED
        && failure.getMessage().endsWith(" from other nodes");
  }

  /**
   * The answer of one node: this one, or one below it.
   *
   * @param node its address, or its name, with which the ids of its jobs and sessions begin
   * @throws Refusal the node's own; NOT_FOUND if there is no such node here or below; UNREACHABLE
   *     if it is lost or silent
   */
  public <Q, A> A askNode(String node, Query<Q, A> query, Caller caller, Q question) {
    return askNode(node, query, caller, question, false);
  }

  /** The same. With {@code patient}, it waits for as long as the node is linked. */
  public <Q, A> A askNode(
      String node, Query<Q, A> query, Caller caller, Q question, boolean patient) {
    Member target = below(node).orElse(null);
    if (target == null) {
      return answerHere(query, caller, question);
    } else if (target.loss() != null) {
      throw unreachable(target, absence(target));
    }
    TreeWire.TreeQuery.Builder asked = query(query.toInvocation(caller, question));
    List<NodeReply> replies =
        replies(relay.downwards(asked.setTarget(target.name()).setPatient(patient).build()));
    NodeReply reply =
        replies.stream()
            .filter(each -> each.address().equals(target.address()))
            .findFirst()
            .orElseThrow(() -> unreachable(target, absence(target)));
    Refusal failure = reply.failure();
    if (failure != null && (failure.code() == ErrorCode.UNREACHABLE || isUnknownQuery(failure))) {
      throw unreachable(target, reason(failure));
    }
    return query.read(reply);
  }

  /** Whether this refusal of {@link #askNode} came after the question had left for its node. */
  public static boolean mayHaveArrived(Refusal refusal) {
    return refusal.code() == ErrorCode.UNREACHABLE
        && Stream.of(Neighbour.FELL_SILENT, Neighbour.LATE, Neighbour.LINK_LOST, CUT_OFF)
            .anyMatch(refusal.getMessage()::endsWith);
  }

  private static Refusal unreachable(Member node, String why) {
    return new Refusal(
        ErrorCode.UNREACHABLE, "node " + node.address() + " cannot be asked: " + why);
  }

  /**
   * The node below this one that has this address, name or host; empty if that is this node.
   *
   * @throws Refusal if it fits no node, or several
   */
  public Optional<Member> below(String node) {
    Map<String, String> addresses = new LinkedHashMap<>();
    addresses.put(desk.nodeName(), desk.address());
    roster.members().forEach(member -> addresses.put(member.name(), member.address()));
    String name = NodeChoice.of(node, addresses);
    return name.equals(desk.nodeName())
        ? Optional.empty()
        : Optional.of(roster.named(name).orElseThrow(() -> Roster.unknown(node)));
  }

  /** Answers a query from a child. The caller is that of the link, as its login showed it. */
  public <Q, A> void answerChildren(Query<Q, A> query, Query.Handler<Q, A> handler) {
    relay.shareWithChildren(query.name(), query.toCommand(handler));
  }

  /** The parent's answer. Empty if there is none, or it refuses or does not answer. */
  public <Q, A> Optional<A> askParent(Query<Q, A> query, Q question) {
    return replies(relay.askParent(forParent(query, question))).stream()
        .findFirst()
        .filter(NodeReply::isAnswered)
        .map(query::read);
  }

  /**
   * The parent's answer, for someone who waits: a parent that hangs is soon given up.
   *
   * @throws Refusal the parent's own; UNREACHABLE if there is no link or no answer; UNSUPPORTED if
   *     it does not know the query
   */
  public <Q, A> A requireOfParent(Query<Q, A> query, Q question) {
    NodeReply reply =
        replies(relay.askParentIfAlive(forParent(query, question))).stream()
            .findFirst()
            .orElseThrow(
                () -> new Refusal(ErrorCode.UNREACHABLE, "there is no link to the parent"));
    Refusal failure = reply.failure();
    String parent = "node " + reply.address() + " cannot be asked: ";
    if (failure != null && failure.getMessage().equals(QueryRelay.notUpwards(query.name()))) {
      throw new Refusal(ErrorCode.UNSUPPORTED, parent + MissingNode.EARLIER_RELEASE);
    } else if (failure != null && Neighbour.NO_ANSWER.contains(failure.getMessage())) {
      throw new Refusal(ErrorCode.UNREACHABLE, parent + failure.getMessage());
    }
    return query.read(reply);
  }

  private static <Q> TreeWire.TreeQuery forParent(Query<Q, ?> query, Q question) {
    return TreeWire.TreeQuery.newBuilder()
        .setCommand(query.name())
        .addAllArguments(query.question().write().apply(question))
        .setTimeoutMillis(QueryRelay.TIMEOUT_MILLIS)
        .build();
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
    return replies(relay.upwards(query(invocation).build()));
  }

  /** Runs a command on this node and on all below it. One that hangs runs it when it wakes. */
  public List<NodeReply> askSubtree(Invocation invocation) {
    return replies(relay.downwards(query(invocation).setEvenIfSilent(true).build()));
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
    return replies(relay.upwards(query)).stream()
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

  private static TreeWire.TreeQuery.Builder query(Invocation invocation) {
    Caller caller = invocation.caller();
    return TreeWire.TreeQuery.newBuilder()
        .setCommand(invocation.name())
        .addAllArguments(invocation.arguments())
        .setUser(caller.user())
        .setMachine(caller.machine())
        .setOrdinary(!caller.isAdministrator())
        .setProven(caller.proven())
        .setFingerprint(caller.provenFingerprint().orElse(""))
        .setAddress(ByteString.copyFrom(caller.address().getAddress()))
        .setTimeoutMillis(QueryRelay.TIMEOUT_MILLIS);
  }

  private static List<NodeReply> replies(List<TreeWire.NodeAnswer> answers) {
    return answers.stream().map(NodeReply::of).toList();
  }
}
