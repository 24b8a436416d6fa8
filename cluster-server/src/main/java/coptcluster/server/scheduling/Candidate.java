package coptcluster.server.scheduling;

import java.util.Map;

/** A request as the root holds it: in the queue, on offer to nodes, or placed with a ticket. */
final class Candidate {
  /** As its client made it, which is how the client brings it again with the ticket. */
  final Request asked;

  /** With the default engine filled in. It and the shape change only outside the queue. */
  Request request;

  final Person person;
  final NodeView entry;
  final int priority;
  final Moment arrival;
  Shape shape;
  boolean patient;

  /** Once it has starved: the nodes that keep tokens for it, and when those were last chosen. */
  Map<NodeView, Integer> reservedOn = Map.of();

  long reservedMillis = Long.MIN_VALUE;

  /** What its entry node was last told. */
  int toldPlace;

  String toldReason = "";

  Candidate(TreeMessage.Want want, NodeView entry, int highestPriority, Moment now) {
    this.asked = want.request();
    this.request = asked;
    this.person = Person.of(asked.who());
    this.entry = entry;
    // Only one that an earlier root accepted can be above the limit.
    this.priority = Math.min(request.priority(), highestPriority);
    this.arrival = new Moment(now.millis() - want.waitedMillis(), now.sequence());
    this.shape = new Shape(request.requirements(), request.avoid());
    this.patient = want.patient();
  }

  String user() {
    return request.who().user();
  }
}
