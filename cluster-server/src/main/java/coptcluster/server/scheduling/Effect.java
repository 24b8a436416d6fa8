package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import java.util.List;

/** What the scheduler asks its caller to do. */
public sealed interface Effect {
  /** The request has a token on this node, until it is released. */
  record Granted(Lease lease) implements Effect {}

  /** The request's token is on another node. This node is done with it. */
  record Redirected(String requestId, String address, String ticket) implements Effect {}

  /** The tickets for an allocation. This node is done with the request, even if one is its own. */
  record Allocated(String requestId, List<AllocationPart> parts) implements Effect {}

  /** Write these down, in the place of all earlier ones, and then call {@code loansSaved}. */
  record SaveLoans(List<Loan> loans) implements Effect {}

  /** Write this down, and pass it to {@code recallDefaultEngine} at the next start. */
  record SaveDefaultEngine(DefaultEngine learnt) implements Effect {}

  /** Write this down, and pass it to {@code recallReservations} at the next start. */
  record SaveReservations(ReservationBook book) implements Effect {}

  record Refused(String requestId, ErrorCode code, String message) implements Effect {}

  /** The request waits. It comes again when the place has changed much, or the reason at all. */
  record Waiting(String requestId, int place, int queueSize, String reason) implements Effect {}

  /**
   * Someone waits for a token that this node has: the longest idle session should yield its own.
   */
  record YieldWanted() implements Effect {}

  /**
   * The batch job that holds this request's token must stop. It comes again until the token is
   * released.
   *
   * @param cause completes the words "stopped by"
   */
  record Displace(String requestId, String cause) implements Effect {}

  /** A message for the parent. */
  record SendUp(TreeMessage.Up message) implements Effect {}

  /** A message for the child with this node id. */
  record SendDown(String child, TreeMessage.Down message) implements Effect {}
}
