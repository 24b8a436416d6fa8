package coptcluster.server.session;

import coptcluster.server.scheduling.Requirements;

/** How a session makes way for a drain. */
final class Evacuation {
  private Evacuation() {}

  /**
   * The session gives its token up once it is idle, and its next solve goes to another node.
   * Returns false if it keeps its token, but the drain need not wait for that.
   */
  static boolean evacuate(Session session) {
    Requirements requirements = session.request().requirements();
    if (session.identity().isBatch() || requirements.allocationName().isPresent()) {
      return true; // These have no other node to go to.
    }
    session.setEvacuating(true);
    if (requirements.resources().isEmpty()) {
      session.giveWay(SessionEnd.DRAIN, session::isAtRest);
      return true;
    }
    // The program may be using its counted resources, so they stay its own until its next solve.
    return !session.isAtRest();
  }

  /** Tells an idle client that only a drain has ended its session, so that it awaits the node. */
  static void announceRestart(Session session) {
    session.idleClient().ifPresent(peer -> peer.dismiss(SessionEnd.by(SessionEnd.DRAIN).refusal()));
  }
}
