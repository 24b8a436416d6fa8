package coptcluster.link;

import static java.util.Objects.requireNonNull;

import coptcluster.model.ErrorCode;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import coptcluster.settings.TlsSetup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens a socket and takes it through the handshake. */
public final class Connector {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int HANDSHAKE_MILLIS = 10_000;

  private Connector() {}

  /** What makes a client's links over sockets. */
  public static Dialler dialler(Credentials credentials) {
    return (address, notices) -> connect(address, Wire.Role.ROLE_CLIENT, credentials, notices);
  }

  /** Connects to a server of which the user has been warned already, if there was cause. */
  public static SocketLink connect(ServerAddress address, Wire.Role role, Credentials credentials)
      throws IOException {
    return connect(address, role, credentials, unused -> {});
  }

  /**
   * Connects in a role, over TLS if the credentials have it, and logs in.
   *
   * @throws IOException if no server of ours answers, which another try may mend
   * @throws Refusal if one answers and says no, or cannot be trusted
   */
  public static SocketLink connect(
      ServerAddress address, Wire.Role role, Credentials credentials, Consumer<Notice> notices)
      throws IOException {
    return connect(address, hello(role), credentials, notices);
  }

  static SocketLink connect(
      ServerAddress address, Wire.Hello hello, Credentials credentials, Consumer<Notice> notices)
      throws IOException {
    ClientLogin login = new ClientLogin(hello, credentials);
    Socket socket = socket(address);
    try {
      socket.setSoTimeout(HANDSHAKE_MILLIS);
      Optional<TlsSetup> tls = credentials.tls();
      FrameSocket frames =
          new FrameSocket(
              socket, tls.isPresent() ? TlsClient.secure(socket, address, tls.get()) : socket);
      Wire.Welcome welcome = greet(frames, login);
      login.check(welcome, address, notices);
      if (welcome.getCapabilitiesList().contains(Protocol.DEFLATE)) {
        frames.allowCompression();
      }
      socket.setSoTimeout(welcome.getSilenceMillis());
      return SocketLink.start(frames, welcome);
    } catch (IOException e) {
      socket.close();
      TlsClient.explain(e, address);
      throw e;
    } catch (RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  private static Wire.Welcome greet(FrameSocket frames, ClientLogin login) throws IOException {
    frames.write(Messages.frame(0).setHello(login.hello()).build());
    Wire.Frame answer = frames.read();
    if (answer.hasChallenge()) {
      frames.write(Messages.frame(0).setLogin(login.answer(answer.getChallenge())).build());
      answer = frames.read();
    }
    if (answer.getFailure().getCode() == ErrorCode.CONNECTION_LOST.number()) {
      throw new IOException(answer.getFailure().getMessage());
    } else if (answer.hasFailure()) {
      throw Messages.fromWire(answer.getFailure());
    } else if (!answer.hasWelcome()) {
      throw new ProtocolException("the other side does not speak this protocol");
    }
    return answer.getWelcome();
  }

  /** A name may stand for several addresses, of which the server need listen on only one. */
  private static Socket socket(ServerAddress address) throws IOException {
    IOException failure = null;
    for (InetAddress candidate : InetAddress.getAllByName(address.host())) {
      Socket socket = new Socket(Proxy.NO_PROXY);
      try {
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(candidate, address.port()), CONNECT_MILLIS);
        return socket;
      } catch (IOException e) {
        socket.close();
        failure = failure == null ? e : failure;
      }
    }
    throw requireNonNull(failure);
  }

  public static Wire.Hello hello(Wire.Role role) {
    return Wire.Hello.newBuilder()
        .setOldestVersion(Protocol.VERSION)
        .setNewestVersion(Protocol.VERSION)
        .setRole(role)
        .addCapabilities(Protocol.CALLBACKS)
        .addCapabilities(Protocol.DEFLATE)
        .setUser(System.getProperty("user.name", "unknown"))
        .setMachine(Machine.name())
        .build();
  }
}
