package coptcluster.session;

import coptcluster.link.Connector;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;

/** A session on one node, and the link that reaches it at present. */
public record NodeSession(ServerAddress address, ServerLink link, Wire.SessionOpened opened) {
  public String sessionId() {
    return opened.getSessionId();
  }

  EngineVersion engine() {
    return new EngineVersion(opened.getEngine(), opened.getEngineVersion());
  }

  /** Connects to a node and sends a request that it answers at once with the session. */
  static NodeSession take(
      ServerAddress address, Credentials credentials, Wire.Frame.Builder request)
      throws IOException {
    ServerLink link = Connector.connect(address, Wire.Role.ROLE_CLIENT, credentials);
    try (Exchange exchange = link.ask(request)) {
      Wire.Frame answer = exchange.next();
      if (!answer.hasSessionOpened()) {
        throw new ProtocolException("the server answered with " + answer.getBodyCase());
      }
      return new NodeSession(address, link, answer.getSessionOpened());
    } catch (IOException | RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** The same session on a new link. */
  NodeSession resume(Credentials credentials) throws IOException {
    return take(address, credentials, Messages.frame(0).setResumeSession(proof()));
  }

  /** Shows the node that this session is the sender's. */
  Wire.ResumeSession proof() {
    return Wire.ResumeSession.newBuilder()
        .setSessionId(sessionId())
        .setResumeSecret(opened.getResumeSecret())
        .build();
  }

  /** Ends the session, and returns once the server has freed its token or cannot be heard. */
  void leave() {
    leave(link);
  }

  /** Whether the session gave its token up between two solves, so that no job was lost. */
  boolean hasGivenWay() {
    return link.dismissal().filter(reason -> reason.code() == ErrorCode.SESSION_ENDED).isPresent();
  }

  static void leave(ServerLink link) {
    try (link;
        Exchange exchange =
            link.ask(Messages.frame(0).setCloseSession(Wire.CloseSession.getDefaultInstance()))) {
      exchange.next();
    } catch (IOException | Refusal e) {
      // The server frees the token of a session that has lost its link by itself.
    }
  }
}
