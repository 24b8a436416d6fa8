package coptcluster.link;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.ServerAddress;
import coptcluster.settings.TlsSetup;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The client's end of TLS, and what its failures mean. */
final class TlsClient {
  private TlsClient() {}

  /** Encrypts a connected socket, once the server has shown a valid certificate for its name. */
  static Socket secure(Socket plain, ServerAddress address, TlsSetup tls) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            tls.context()
                .getSocketFactory()
                .createSocket(plain, address.host(), address.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    try {
      // The JDK does not look at the dates of a certificate that itself stands in CaFile.
      ((X509Certificate) socket.getSession().getPeerCertificates()[0]).checkValidity();
    } catch (CertificateException e) {
      throw new SSLException(e);
    }
    return socket;
  }

  /**
   * Throws a {@link Refusal} for a failure that lies in the settings rather than in the network.
   */
  static void explain(IOException failure, ServerAddress address) {
    if (!(failure instanceof SSLException)) {
      return;
    }
    Throwable root = failure;
    boolean badChain = false;
    while (root.getCause() != null) {
      root = root.getCause();
      badChain |=
          root instanceof CertPathBuilderException || root instanceof CertPathValidatorException;
    }
    String detail = String.valueOf(root.getMessage());
    String subject = "the certificate of " + address;
    String message;
    if (root instanceof CertificateExpiredException) {
      message = subject + " has expired (" + detail + "); its administrator must renew it";
    } else if (root instanceof CertificateNotYetValidException) {
      message = subject + " is not valid yet (" + detail + "); check this machine's clock";
    } else if (badChain) {
      message = subject + " is not trusted; set CaFile to the authority that signed it";
    } else if (root instanceof CertificateException) {
      message =
          subject
              + " is not made out to that server ("
              + detail
              + ")\nconnect by a name that it lists";
    } else if (!(root instanceof SSLException)) {
      return;
    } else if (detail.contains("unrecognized SSL message")) {
      message =
          address
              + " does not use TLS, and this side never falls back to plain text\nset [SSL] on the server, or clear CaFile and CertFile here";
    } else if (detail.contains("fatal alert") && detail.contains("certificate")) {
      message =
          address
              + " refused the certificate in CertFile ("
              + detail
              + ")\nit must be valid now, allow client use, and be signed by an authority in the server's CaFile";
    } else if (detail.contains("fatal alert")) {
      message = "TLS with " + address + " failed: " + detail;
    } else {
      return;
    }
    throw new Refusal(ErrorCode.TLS, message, failure);
  }
}
