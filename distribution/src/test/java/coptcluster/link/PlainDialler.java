package coptcluster.link;

import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;

/** Makes links as a client does that knows nothing of compressed frames. */
public final class PlainDialler {
  private PlainDialler() {}

  public static Dialler of(Credentials credentials) {
    Wire.Hello hello =
        Connector.hello(Wire.Role.ROLE_CLIENT).toBuilder()
            .clearCapabilities()
            .addCapabilities(Protocol.CALLBACKS)
            .build();
    return (address, notices) -> Connector.connect(address, hello, credentials, notices);
  }
}
