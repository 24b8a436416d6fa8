package coptcluster.server.reservations;

import static coptcluster.server.tree.QueryCodec.Nothing.NOTHING;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.access.AccessControl;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.ParentLink;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.Tree;
import coptcluster.server.tree.TreeQueries;
import java.util.List;
import java.util.Optional;

/**
 * {@code addreservation}, {@code delreservation} and {@code getreservations}. The root answers
 * them, so any other node passes them to its parent.
 */
public final class ReservationCommands {
  private static final String ADD = "addreservation";
  private static final String DELETE = "delreservation";

  /** A change on its way up. {@code by} is who gave it, for the audit log. */
  private record Passed(String by, boolean deletes, List<String> arguments) {
    Invocation as(Caller caller) {
      return new Invocation(caller, deletes ? DELETE : ADD, arguments);
    }
  }

  private static final Query<Passed, Reply> CHANGE =
      new Query<>(
          "changereservations",
          QueryCodec.recordQuestion(Passed.class),
          new QueryCodec.Answer<>(reply -> reply, reply -> reply));
  private static final Query<QueryCodec.Nothing, ReservationList> LIST =
      new Query<>(
          "listreservations", QueryCodec.NO_QUESTION, QueryCodec.record(ReservationList.class));

  private final TokenDesk desk;
  private final Tree tree;
  private final AccessControl access;
  private final ReservationChanges changes;

  public ReservationCommands(
      TokenDesk desk, Tree tree, AccessControl access, ReservationKeeper keeper) {
    this.desk = desk;
    this.tree = tree;
    this.access = access;
    changes = new ReservationChanges(desk, keeper, access.keys(), tree.queries());
  }

  public void register(Commands commands) {
    commands.register(ADD, invocation -> changeAsked(invocation, false));
    commands.register(DELETE, invocation -> changeAsked(invocation, true));
    commands.register("getreservations", this::list);
    tree.queries()
        .answerChildren(CHANGE, (child, passed) -> changeFromChild(child, passed, commands));
    tree.queries().answerChildren(LIST, (child, nothing) -> listOfRoot());
  }

  private Reply changeAsked(Invocation invocation, boolean deletes) {
    Caller caller = invocation.caller();
    if (!caller.isAdministrator()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "only an administrator may change reservations");
    }
    return change(caller, new Passed(caller.audited(), deletes, invocation.arguments()));
  }

  private Reply changeFromChild(Caller child, Passed passed, Commands commands) {
    try {
      if (!access.takesChangesFrom(child)) {
        throw new Refusal(
            ErrorCode.FORBIDDEN,
            "node "
                + desk.address()
                + " takes changes to reservations only from a child that is on its [ToolList] and has its [Main] AdminPassWd, if it has one\nrun the command at the root");
      }
      commands.audit(passed.as(child), " passed up for " + Audit.quoted(passed.by));
      return change(child, passed);
    } catch (Refusal refusal) {
      Audit.refusal(child.audited() + " in " + passed.as(child).name(), refusal);
      throw refusal;
    }
  }

  private Reply change(Caller caller, Passed passed) {
    Optional<ParentLink> parent = tree.parentLink();
    if (parent.isEmpty()) {
      return passed.deletes ? changes.delete(passed.as(caller)) : changes.add(passed.as(caller));
    } else if (!parent.get().linked()) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          cutOff(parent.get())
              + ", and only the root changes reservations\nif the parent is gone for good, run setparent at that node");
    }
    try {
      return tree.queries().requireOfParent(CHANGE, passed);
    } catch (Refusal refusal) {
      throw TreeQueries.mayHaveArrived(refusal)
          ? new Refusal(
              refusal.code(),
              refusal.getMessage()
                  + "\nthe command was sent, and may still take effect; getreservations will show",
              refusal)
          : refusal;
    }
  }

  private Reply list(Invocation invocation) {
    invocation.requireNoArguments();
    Reply reply;
    try {
      reply = listOfRoot().replyTo(invocation.caller());
    } catch (Refusal refusal) {
      return ReservationList.of(desk)
          .replyTo(invocation.caller())
          .warn(
              "this is the node's own copy, which does not show what is in use or lacking: "
                  + refusal.getMessage());
    }
    tree.parentLink()
        .filter(parent -> !parent.linked())
        .ifPresent(
            parent ->
                reply.warn(
                    cutOff(parent)
                        + ", so this is its own copy, with the use in its part of the cluster"));
    return reply;
  }

  /** A node that is cut off is the root of its part. */
  private ReservationList listOfRoot() {
    return tree.parentLink().filter(ParentLink::linked).isPresent()
        ? tree.queries().requireOfParent(LIST, NOTHING)
        : ReservationList.of(desk);
  }

  private String cutOff(ParentLink parent) {
    return "node " + desk.address() + " has no link to its parent " + parent.node();
  }
}
