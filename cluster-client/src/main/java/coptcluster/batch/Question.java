package coptcluster.batch;

import static java.util.Objects.requireNonNull;

import coptcluster.link.Exchange;
import coptcluster.link.NodeFinder;
import coptcluster.link.ServerLink;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.Optional;

/** A request about batch jobs. After a lost link it is made anew, for what has not arrived. */
abstract class Question implements NodeFinder.Dialogue {
  private boolean news;

  /** The next request to send, or empty if all has arrived. */
  abstract Optional<Wire.Frame.Builder> request();

  /** Takes an answer, and returns whether it was new. */
  abstract boolean take(Wire.Frame answer) throws IOException;

  /** The node has sent all answers to the last request. Returns whether another is to follow. */
  boolean goesOn() {
    return false;
  }

  @Override
  public final Optional<Wire.Redirect> on(ServerLink link) throws IOException {
    for (Optional<Wire.Frame.Builder> request = request();
        request.isPresent();
        request = goesOn() ? request() : Optional.empty()) {
      Exchange exchange = link.ask(request.get());
      try (exchange) {
        for (Wire.Frame frame = next(exchange); !frame.hasDone(); frame = next(exchange)) {
          if (frame.hasRedirect()) {
            return Optional.of(frame.getRedirect());
          }
          news |= take(frame);
        }
      } finally {
        news |= exchange.sawHeartbeat();
      }
    }
    return Optional.empty();
  }

  private static Wire.Frame next(Exchange exchange) throws IOException {
    try {
      return requireNonNull(exchange.poll(Long.MAX_VALUE));
    } catch (InterruptedException e) {
      throw NodeFinder.interrupted();
    }
  }

  @Override
  public final boolean takeNews() {
    boolean had = news;
    news = false;
    return had;
  }
}
