package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import java.util.List;

/**
 * What the schedulers of a tree tell each other. Any message may be lost, late or repeated: each is
 * either answered or sent again, and none can make a node hand out more than it has.
 */
public sealed interface TreeMessage {
  /** To the root. The route lists the nodes below the receiver, down to the sender. */
  record Up(List<String> route, ToRoot body) implements TreeMessage {}

  /** From the root. The route lists the nodes below the receiver, down to the addressee. */
  record Down(List<String> route, ToNode body) implements TreeMessage {}

  /** A node's word to the root. */
  sealed interface ToRoot {}

  /**
   * Sent at intervals and at each change. Answered by {@link Acknowledged}. The book is empty once
   * the root is known to have the same.
   */
  record Report(NodeStatus status, ReservationBook book) implements ToRoot {}

  /** The sender has lost this child, and with it all nodes below. */
  record ChildLost(String child) implements ToRoot {}

  /**
   * A request that waits at the sender. Sent again until answered.
   *
   * @param accepted whether a root has queued it before, so that it outwaits a node that is missing
   *     for now
   */
  record Enqueue(Request request, long waitedMillis, boolean accepted) implements ToRoot {}

  /** The request waits no more. If a ticket for it comes later, {@code Unclaimed} answers that. */
  record Withdraw(String requestId) implements ToRoot {}

  /** A ticket came for a request that had gone. */
  record Unclaimed(String requestId, String node, String ticket) implements ToRoot {}

  /**
   * Answers an {@link Offer}. With no ticket the node declines, for its filters or as it is full.
   *
   * @param tokenNumber the number that the node has given the token, which its loans bear
   */
  record Answer(
      String requestId,
      long offer,
      String ticket,
      long tokenNumber,
      boolean filtered,
      NodeStatus status)
      implements ToRoot {}

  /** The root's word to a node. */
  sealed interface ToNode {}

  /**
   * The membership changes when the root has forgotten the node, and with it the node's requests.
   * The default engine is that of the whole tree.
   *
   * @param metDigest that of what is {@link InForce}, if none of it lacks a token; else 0
   * @param book empty if the node has the same as the root
   */
  record Acknowledged(
      String membership,
      String defaultEngine,
      long bookDigest,
      long metDigest,
      ReservationBook book)
      implements ToNode {}

  /** Asks a node to set a token aside for a request, with this engine unless it names one. */
  record Offer(Request request, long offer, String defaultEngine) implements ToNode {}

  /** Asks a node to have an idle session yield its token. */
  record AskYield() implements ToNode {}

  /**
   * Asks a node to stop an {@link Occupant}, for this reservation or, with none, as it is spare.
   */
  record Displace(long number, String reservation) implements ToNode {}

  /** Gives an unused ticket back before its time. */
  record Revoke(String ticket) implements ToNode {}

  /** Tells the node at which a request waits where its token is. */
  record Placed(String requestId, String node, String address, String ticket) implements ToNode {}

  /** The same for an allocation. */
  record Allocated(String requestId, List<AllocationPart> parts) implements ToNode {}

  /** Tells a lender what a node has reported. The loans in the lender's status are the answer. */
  record Owed(Holdings.Debts debts) implements ToNode {}

  /**
   * Tells the node at which a request waits that it is in the queue, under this membership.
   *
   * @param soon whether jobs are being stopped for it, which even a client with no patience waits
   *     for
   */
  record Enqueued(
      String membership, String requestId, int place, int queueSize, String reason, boolean soon)
      implements ToNode {}

  /** Tells the node at which a request waits that no node could ever serve it. */
  record Rejected(String requestId, ErrorCode code, String message) implements ToNode {}
}
