package coptcluster.server.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Signatures;
import coptcluster.protocol.Wire;
import coptcluster.server.logging.Audit;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Serves a new connection until it has said and proved who it is, and nothing else before. */
final class Handshake extends FrameHandler {
  /** For each of the caller's steps: TLS, Hello and Login. */
  private static final long SECONDS_PER_STEP = 5;

  private enum Awaiting {
    HELLO,
    LOGIN,
    TURN
  }

  private final Gate gate;
  private final Listener.Services services;
  private final Wire.Welcome welcome;
  private Awaiting awaiting = Awaiting.HELLO;
  private Set<String> capabilities = Set.of();
  private @Nullable ServerLogin login;
  private @Nullable Future<?> timer;

  Handshake(Gate gate, Listener.Services services, Wire.Welcome welcome) {
    this.gate = gate;
    this.services = services;
    this.welcome = welcome;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    allowOneStep(context);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    requireNonNull(timer).cancel(false);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent tls
        && tls.isSuccess()
        && awaiting == Awaiting.HELLO) {
      allowOneStep(context);
    } else if (event instanceof SslHandshakeCompletionEvent tls
        && tls.cause() instanceof SSLException failure) {
      // TLS has told the other side in its own way.
      Audit.refusal(
          Peer.describe(context.channel()),
          new Refusal(ErrorCode.TLS, "TLS failed: " + failure.getMessage()));
    }
  }

  private void allowOneStep(ChannelHandlerContext context) {
    setTimer(
        context,
        SECONDS.toMillis(SECONDS_PER_STEP),
        () -> {
          // The network's fault, or a machine's that slept, so the caller is to try again.
          throw new Refusal(
              ErrorCode.CONNECTION_LOST, "no handshake within " + SECONDS_PER_STEP + " seconds");
        });
  }

  private void setTimer(ChannelHandlerContext context, long millis, Runnable action) {
    if (timer != null) {
      timer.cancel(false);
    }
    Runnable guarded =
        () -> {
          try {
            if (context.channel().isActive() && !Peer.isDismissed(context.channel())) {
              action.run();
            }
          } catch (RuntimeException e) {
            exceptionCaught(context, e);
          }
        };
    timer = context.executor().schedule(guarded, millis, MILLISECONDS);
  }

  @Override
  protected void onFrame(ChannelHandlerContext context, Wire.Frame frame) {
    if (awaiting == Awaiting.HELLO && frame.hasHello()) {
      onHello(context, frame.getHello());
    } else if (awaiting == Awaiting.LOGIN && frame.hasLogin()) {
      onLogin(context, requireNonNull(login), frame.getLogin());
    } else {
      throw new Refusal(
          ErrorCode.PROTOCOL,
          awaiting == Awaiting.HELLO
              ? "a connection must start with Hello"
              : "nothing is served before login");
    }
  }

  private void onHello(ChannelHandlerContext context, Wire.Hello hello) {
    if (hello.getOldestVersion() > Protocol.VERSION
        || hello.getNewestVersion() < Protocol.VERSION) {
      throw new Refusal(
          ErrorCode.PROTOCOL,
          "this server speaks protocol version %d and the client %d to %d; upgrade the older one"
              .formatted(Protocol.VERSION, hello.getOldestVersion(), hello.getNewestVersion()));
    } else if (Math.max(hello.getUser().length(), hello.getMachine().length())
        > Protocol.MAX_NAME_CHARS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a user or machine name is over " + Protocol.MAX_NAME_CHARS + " characters");
    } else if (!hello.getClientKey().isEmpty()
        && hello.getClientKey().size() != Signatures.KEY_BYTES) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "a client's key has " + Signatures.KEY_BYTES + " bytes");
    }
    InetAddress address = ((InetSocketAddress) context.channel().remoteAddress()).getAddress();
    Caller claimed =
        new Caller(
            hello.getRole(),
            address,
            hello.getUser(),
            hello.getMachine(),
            false,
            gate.tls().isPresent(),
            SecretClaim.named(hello.getClientKey()));
    capabilities = Set.copyOf(hello.getCapabilitiesList());
    Peer.identify(context.channel(), claimed);
    gate.tls().ifPresent(tls -> tls.checkCertificate(context.channel()));
    Map<Wire.Secret, Scram.Verifier> verifiers = gate.admit(claimed, hello.getSecretsList());
    if (verifiers.isEmpty() && !ServerLogin.offersClientSecret(hello)) {
      serve(context, claimed, List.of());
      return;
    }
    login = new ServerLogin(claimed, hello, verifiers);
    awaiting = Awaiting.LOGIN;
    allowOneStep(context);
    var unused = context.writeAndFlush(Messages.frame(0).setChallenge(login.challenge()).build());
  }

  private void onLogin(ChannelHandlerContext context, ServerLogin asked, Wire.Login answer) {
    awaiting = Awaiting.TURN;
    long waitMillis = asked.attempts().map(gate.throttle()::takeTurn).orElse(0L);
    if (waitMillis == 0) {
      check(context, asked, answer);
    } else {
      setTimer(context, waitMillis, () -> check(context, asked, answer));
    }
  }

  private void check(ChannelHandlerContext context, ServerLogin asked, Wire.Login answer) {
    ServerLogin.Accepted accepted;
    try {
      accepted = asked.check(answer);
    } catch (Refusal wrong) {
      asked.attempts().ifPresent(attempts -> gate.throttle().report(attempts, false));
      throw wrong;
    }
    asked.attempts().ifPresent(attempts -> gate.throttle().report(attempts, accepted.allRight()));
    serve(context, accepted.caller(), accepted.signatures());
  }

  private void serve(ChannelHandlerContext context, Caller caller, List<ByteString> signatures) {
    Peer peer = new Peer(context.channel(), caller, capabilities);
    Conversation conversation = services.converse(peer);
    if (caller.proven() && caller.role() == Wire.Role.ROLE_CLIENT) {
      conversation =
          new KeyHolderConversation(conversation, gate, caller, requireNonNull(login).verifiers());
    }
    ConversationHandler.takeOver(context, welcome, peer, conversation);
    Wire.Welcome.Builder answer = welcome.toBuilder().addAllSignatures(signatures);
    if (Compression.suits(context.channel(), capabilities)) {
      Compression.install(context.pipeline());
      answer.addCapabilities(Protocol.DEFLATE);
    }
    peer.send(Messages.frame(0).setWelcome(answer).build());
  }
}
