package coptcluster.server.network;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.TlsSetup;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * The server's end of TLS.
 *
 * @param arithmetic takes the costly steps of a handshake off the event loop
 */
public record ServerTls(TlsSetup setup, boolean requiresClientCertificate, Executor arithmetic) {

  /** Whoever uses it must also call {@link #checkCertificate} before serving the connection. */
  public SslHandler newHandler() {
    SSLEngine engine = setup.context().createSSLEngine();
    engine.setUseClientMode(false);
    // Wanted rather than needed, so that a client without one can be told what it lacks.
    engine.setWantClientAuth(requiresClientCertificate);
    return new SslHandler(engine, arithmetic);
  }

  void install(ChannelPipeline pipeline) {
    SslHandler encryption = newHandler();
    pipeline.addLast(new TlsDetector(encryption), encryption);
  }

  /** Throws a {@link Refusal} if the other end has not shown a certificate that it must show. */
  public void checkCertificate(Channel channel) {
    if (!requiresClientCertificate) {
      return;
    }
    try {
      SSLEngine engine = channel.pipeline().get(SslHandler.class).engine();
      // The JDK does not look at the dates of a certificate that itself stands in CaFile.
      ((X509Certificate) engine.getSession().getPeerCertificates()[0]).checkValidity();
    } catch (SSLPeerUnverifiedException | CertificateException e) {
      throw new Refusal(
          ErrorCode.TLS,
          "this server wants a valid client certificate, signed by an authority in its CaFile; set CertFile and CertkeyFile",
          e);
    }
  }
}
