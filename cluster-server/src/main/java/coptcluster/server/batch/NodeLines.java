package coptcluster.server.batch;

import static java.util.Objects.requireNonNull;

import coptcluster.link.Connector;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.FrameLine;
import coptcluster.server.network.InnerPort;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Connects a home to the node that runs one of its jobs, which may be itself. */
final class NodeLines implements AutoCloseable {
  private final BatchContext context;
  private @Nullable InnerPort inner;

  NodeLines(BatchContext context) {
    this.context = context;
  }

  FrameLine connect(String node) throws IOException {
    if (node.equals(context.desk().address())) {
      return inner().connect();
    }
    ServerAddress address =
        ServerAddress.parse(node, Protocol.DEFAULT_PORT)
            .orElseThrow(() -> new ProtocolException("'" + node + "' is no address"));
    return new SocketLine(
        Connector.connect(address, Wire.Role.ROLE_HOME, context.credentials().get()));
  }

  private synchronized InnerPort inner() {
    inner = inner != null ? inner : new InnerPort(Wire.Role.ROLE_HOME, context.ownNode());
    return inner;
  }

  @Override
  public synchronized void close() {
    if (inner != null) {
      inner.close();
    }
  }

  private static final class SocketLine implements FrameLine {
    private final ServerLink link;
    private volatile @Nullable Exchange answers;

    SocketLine(ServerLink link) {
      this.link = link;
    }

    @Override
    public void ask(Wire.Frame.Builder request) throws IOException {
      if (answers != null) {
        answers.close();
      }
      answers = link.ask(request);
      answers.limitUnread(MAX_UNREAD_ANSWERS);
    }

    @Override
    public void send(Wire.Frame.Builder frame) throws IOException {
      link.write(frame);
    }

    @Override
    public Wire.Frame next() throws IOException {
      return requireNonNull(answers).next();
    }

    @Override
    public void close() {
      link.close();
      Exchange last = answers;
      if (last != null) {
        last.close();
      }
    }
  }
}
