package coptcluster.server.admin;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchCommands;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.Request;
import coptcluster.server.session.AllocationView;
import coptcluster.server.session.SessionView;
import coptcluster.server.session.Sessions;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.NodeReply;
import coptcluster.server.tree.TreeQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code endsession}, and the same for the user of {@code deluser}. Both reach all nodes below. */
final class EndSessionCommand {
  private static final Logger LOG = LoggerFactory.getLogger(EndSessionCommand.class);
  private static final String NAME = "endsession";

  /** What nodes ask each other for after {@code deluser}. */
  private static final String END_KEY_HOLDER = "endkeyholder";

  private static final String TARGET = "a ThreadID, a SessionID or a user@machine from getjobs";

  /** A session or an allocation that was ended. */
  record Ended(String session, String client, String node) {}

  /** The facts of the reply, from one node or from all. */
  record Facts(List<Ended> ended) {}

  private final Sessions sessions;
  private final TokenDesk desk;
  private final TreeQueries tree;
  private final BatchCommands batch;

  EndSessionCommand(Sessions sessions, TokenDesk desk, TreeQueries tree, BatchCommands batch) {
    this.sessions = sessions;
    this.desk = desk;
    this.tree = tree;
    this.batch = batch;
  }

  void register(Commands commands) {
    commands.register(NAME, this::endSession);
    tree.share(NAME, asked -> endHere(asked, namedBy(asked.argument(TARGET))), false);
    commands.extend("deluser", deleteKey -> asked -> endKeyHolder(asked, deleteKey.run(asked)));
    tree.share(END_KEY_HOLDER, this::endKeyHolderHere, false);
  }

  /** What a client is told has stopped its work. */
  static String administrator(Invocation invocation) {
    return "administrator " + invocation.caller().who();
  }

  /** An allocation's id also names the sessions that use its tokens. */
  private static Predicate<Request> namedBy(String target) {
    return request ->
        target.equals(request.id())
            || request.allocationId().filter(target::equals).isPresent()
            || Reply.word(target).equals(Reply.word(request.who().toString()));
  }

  /** A namesake who logged in without the key is someone else. */
  private static Predicate<Request> openedWithKeyOf(String user) {
    return request -> request.who().proven() && request.who().user().equals(user);
  }

  private Reply endSession(Invocation invocation) {
    String typed = invocation.argument(TARGET);
    String target = typed.matches("\\d+") ? sessionIdOfThread(typed) : typed;
    List<NodeReply> parts =
        tree.askSubtree(new Invocation(invocation.caller(), NAME, List.of(target)));
    if (ended(parts).isEmpty()) {
      List<String> silent =
          parts.stream().filter(part -> part.failure() != null).map(NodeReply::address).toList();
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "no session or allocation on this node or below is called "
              + typed
              + "; getjobs --all lists them"
              + (silent.isEmpty()
                  ? ""
                  : "\nthese nodes could not be asked: " + String.join(", ", silent)));
    }
    return describe(parts, Reply.headed("server ended " + target + " (succeeded)"))
        .fact("survivesRestart", true);
  }

  /** A ThreadID means something on this node only. */
  private String sessionIdOfThread(String threadId) {
    for (SessionView session : sessions.views()) {
      if (threadId.equals(Long.toString(session.number()))) {
        return session.lease().request().sessionId();
      }
    }
    for (AllocationView allocation : sessions.allocations()) {
      if (threadId.equals(Long.toString(allocation.number()))) {
        return allocation.lease().request().sessionId();
      }
    }
    throw new Refusal(
        ErrorCode.NOT_FOUND,
        "this node has no ThreadID "
            + threadId
            + "; for another node, give the SessionID from getjobs --all");
  }

  private Reply endKeyHolder(Invocation deletion, Reply reply) {
    return describe(
        tree.askSubtree(new Invocation(deletion.caller(), END_KEY_HOLDER, deletion.arguments())),
        reply);
  }

  private Reply endKeyHolderHere(Invocation invocation) {
    String user = invocation.argument("a user");
    // Batch jobs go first, or those that wait would take the tokens that the sessions free.
    int cancelled = batch.cancelKeyHolders(invocation.caller(), user);
    Reply reply = endHere(invocation, openedWithKeyOf(user));
    return cancelled == 0
        ? reply
        : reply.line(
            "  cancelled " + cancelled + " batch jobs of " + user + " on " + desk.address());
  }

  private Reply endHere(Invocation invocation, Predicate<Request> chosen) {
    Reply reply = new Reply(new ArrayList<>(), new LinkedHashMap<>());
    List<Ended> ended = new ArrayList<>();
    for (Request request : sessions.revoke(chosen, administrator(invocation))) {
      LOG.info("{} ended {} of {}", invocation.caller(), request.sessionId(), request.who());
      reply.line(
          "  ended " + request.sessionId() + " of " + request.who() + " on " + desk.address());
      ended.add(new Ended(request.sessionId(), request.who().toString(), desk.address()));
    }
    return reply.facts(new Facts(ended));
  }

  private static Reply describe(List<NodeReply> parts, Reply reply) {
    List<MissingNode> missing = new ArrayList<>();
    for (NodeReply part : parts) {
      reply.lines().addAll(part.reply().lines());
      if (part.failure() != null) {
        reply.warn("sessions may remain on " + part.address() + ": " + part.failure().getMessage());
        missing.add(new MissingNode(part.address(), part.failure().getMessage()));
      }
    }
    return reply.facts(new Facts(ended(parts))).fact("missing", missing);
  }

  private static List<Ended> ended(List<NodeReply> parts) {
    return parts.stream()
        .filter(NodeReply::isAnswered)
        .flatMap(part -> part.facts(Facts.class).ended().stream())
        .toList();
  }
}
