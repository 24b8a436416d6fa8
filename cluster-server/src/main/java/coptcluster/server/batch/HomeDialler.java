package coptcluster.server.batch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.link.Connector;
import coptcluster.link.Dialler;
import coptcluster.link.ServerLink;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.InnerPort;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Connects a home to the node that runs one of its jobs, which may be itself. */
final class HomeDialler implements Dialler, AutoCloseable {
  /** A home stores what it hears, so it holds a node back where a client would drop events. */
  private static final int MAX_UNREAD_ANSWERS = 16;

  private final BatchContext context;

  @GuardedBy("this")
  private @Nullable InnerPort inner;

  HomeDialler(BatchContext context) {
    this.context = context;
  }

  @Override
  public ServerLink dial(ServerAddress node, Consumer<Notice> notices) throws IOException {
    ServerLink link =
        ServerAddress.parse(context.desk().address(), Protocol.DEFAULT_PORT)
                .equals(Optional.of(node))
            ? inner().connect()
            : Connector.connect(node, Wire.Role.ROLE_HOME, context.credentials().get());
    link.limitUnread(MAX_UNREAD_ANSWERS);
    return link;
  }

  private synchronized InnerPort inner() {
    inner =
        inner != null
            ? inner
            : new InnerPort(Wire.Role.ROLE_HOME, context.ownNode(), context.blocking());
    return inner;
  }

  @Override
  public synchronized void close() {
    if (inner != null) {
      inner.close();
    }
  }
}
