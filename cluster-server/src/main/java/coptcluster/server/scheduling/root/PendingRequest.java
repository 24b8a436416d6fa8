package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Person;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.TreeMessage;
import java.util.Map;

/** A request as the root holds it: in the queue, on offer to nodes, or placed with a ticket. */
final class PendingRequest {
  /** As its client made it, which is how the client brings it again with the ticket. */
  final Request asked;

  /** With the default engine filled in. It and the shape change only outside the queue. */
  Request request;

  final Person person;

  /** The node at which it waits. */
  final NodeView entry;

  final int priority;
  final Moment arrival;
  RequestShape shape;

  /** A root has let it wait, so it is not refused any more. */
  boolean accepted;

  /** Once it has starved: the nodes that keep tokens for it, and when those were last chosen. */
  Map<NodeView, Integer> earmarkedOn = Map.of();

  long earmarkedMillis = Long.MIN_VALUE;

  /** What its entry node was last told. */
  int toldPlace;

  String toldReason = "";

  PendingRequest(TreeMessage.Enqueue enqueue, NodeView entry, int highestPriority, Moment now) {
    this.asked = enqueue.request();
    this.request = asked;
    this.person = Person.of(asked.who());
    this.entry = entry;
    // Only one that an earlier root accepted can be above the limit.
    this.priority = Math.min(request.priority(), highestPriority);
    this.arrival = new Moment(now.millis() - enqueue.waitedMillis(), now.sequence());
    this.shape = new RequestShape(request.requirements(), request.avoid());
    this.accepted = enqueue.accepted();
  }

  String user() {
    return request.who().user();
  }
}
