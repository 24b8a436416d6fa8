package coptcluster.session;

import coptcluster.link.Connector;
import coptcluster.link.Dialler;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.link.SystemClock;
import coptcluster.model.ErrorCode;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Tokens that are held together for the sessions that know a secret. Each node holds its part for
 * as long as one connection lasts, so they come back however this process ends.
 */
public final class Allocation implements AutoCloseable {
  private static final int SECRET_BYTES = 16;

  private record Part(ServerAddress node, int tokens, ServerLink link) {}

  private final List<Part> parts = new ArrayList<>();
  private final String secret = HexFormat.of().formatHex(Scram.random(SECRET_BYTES).toByteArray());
  private volatile boolean closed;

  private Allocation() {}

  /** Waits for all the tokens, within the settings' waiting time. */
  public static Allocation open(
      ClientSettings settings, int tokens, Consumer<Notice> notices, StopSignal cancel) {
    Dialler dialler = Connector.dialler(settings.credentials());
    TokenRequest request =
        new TokenRequest(
            settings,
            dialler,
            settings.requirements().engine(),
            new WaitClock(settings.waitTime(), SystemClock.INSTANCE, notices),
            notices,
            cancel);
    Allocation allocation = request.obtain(server -> enterAt(server, request, dialler, tokens));
    for (Part part : allocation.parts) {
      notices.accept(
          Notice.info("holding " + part.tokens + " of " + tokens + " tokens on " + part.node));
      part.link.whenLost(
          () -> {
            if (!allocation.closed) {
              notices.accept(
                  Notice.warning(
                      part.link
                              .dismissal()
                              .filter(reason -> reason.code() == ErrorCode.SESSION_ENDED)
                              .map(reason -> reason.getMessage() + ", which took ")
                              .orElse("the link to " + part.node + " is lost, and with it ")
                          + part.tokens
                          + " of the allocation's "
                          + tokens
                          + " tokens"));
            }
          });
    }
    return allocation;
  }

  private static Allocation enterAt(
      ServerAddress server, TokenRequest request, Dialler dialler, int tokens) throws IOException {
    try (ServerLink link = dialler.dial(server)) {
      while (true) {
        Allocation allocation = new Allocation();
        Wire.OpenSession whole =
            request
                .request()
                .clearResources()
                .clearHoldMillis()
                .setAllocationSecret(allocation.secret)
                .setAllocateTokens(tokens)
                .build();
        Wire.Frame answer = request.queue(link, whole, null);
        if (answer.getRedirect().getPartsCount() == 0) {
          throw new ProtocolException("the server answered with " + answer.getBodyCase());
        }
        boolean complete = false;
        try {
          complete =
              allocation.takeAll(
                  answer.getRedirect().getPartsList(), whole, server, request, dialler);
        } finally {
          if (!complete) {
            allocation.close();
          }
        }
        if (complete) {
          return allocation;
        }
      }
    }
  }

  /** False if a node could not be used, so that the cluster should be asked again. */
  private boolean takeAll(
      List<Wire.AllocationPart> offered,
      Wire.OpenSession whole,
      ServerAddress entry,
      TokenRequest request,
      Dialler dialler)
      throws IOException {
    for (Wire.AllocationPart part : offered) {
      String address = part.getAddress().isEmpty() ? entry.toString() : part.getAddress();
      Wire.OpenSession.Builder claim =
          whole.toBuilder().setTicket(part.getTicket()).setAllocateTokens(part.getTokens());
      Optional<Part> taken = request.follow(address, node -> take(node, dialler, claim));
      if (taken.isEmpty()) {
        return false;
      }
      parts.add(taken.get());
    }
    return true;
  }

  private static Part take(ServerAddress node, Dialler dialler, Wire.OpenSession.Builder claim)
      throws IOException {
    ServerLink link = dialler.dial(node);
    try (Exchange exchange = link.ask(Messages.frame(0).setOpenSession(claim))) {
      exchange.next();
      return new Part(node, claim.getAllocateTokens(), link);
    } catch (IOException | RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** Whoever has it may use the tokens, so it must never be shown or put on a command line. */
  public String secret() {
    return secret;
  }

  /** Returns once the tokens are free, but for those that sessions still use. */
  @Override
  public void close() {
    closed = true;
    parts.forEach(part -> NodeSession.leave(part.link));
  }
}
