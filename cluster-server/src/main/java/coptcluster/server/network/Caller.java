package coptcluster.server.network;

import coptcluster.protocol.Wire;
import coptcluster.server.logging.Audit;
import coptcluster.server.scheduling.Who;
import java.net.InetAddress;
import java.util.Optional;

/**
 * Who is at the other end of a connection.
 *
 * @param proven whether a personal key proved the user's name, which is otherwise only a claim
 * @param encrypted whether the connection uses TLS
 * @param knowsAdminPassword whether a child node has proved this node's {@code AdminPassWd}
 */
public record Caller(
    Wire.Role role,
    InetAddress address,
    String user,
    String machine,
    boolean proven,
    boolean encrypted,
    SecretClaim secret,
    boolean knowsAdminPassword) {
  public Caller(
      Wire.Role role,
      InetAddress address,
      String user,
      String machine,
      boolean proven,
      boolean encrypted,
      SecretClaim secret) {
    this(role, address, user, machine, proven, encrypted, secret, false);
  }

  /** One who only claims a name, in plain text. */
  public Caller(Wire.Role role, InetAddress address, String user, String machine) {
    this(role, address, user, machine, false, false, SecretClaim.NONE);
  }

  public Caller asProven() {
    return new Caller(role, address, user, machine, true, encrypted, secret, knowsAdminPassword);
  }

  public Caller withSecret(SecretClaim claim) {
    return new Caller(role, address, user, machine, proven, encrypted, claim, knowsAdminPassword);
  }

  Caller withAdminPassword() {
    return new Caller(role, address, user, machine, proven, encrypted, secret, true);
  }

  public Caller inRole(Wire.Role changed) {
    return new Caller(
        changed, address, user, machine, proven, encrypted, secret, knowsAdminPassword);
  }

  /** Whoever may use the tool's role sees and changes everybody's work. */
  public boolean isAdministrator() {
    return role == Wire.Role.ROLE_TOOL;
  }

  /** Whose the jobs are that this caller makes. */
  public Owner owner() {
    return new Owner(user, proven, secret.fingerprint());
  }

  public Optional<String> provenFingerprint() {
    return secret.proven() ? Optional.of(secret.fingerprint()) : Optional.empty();
  }

  public Who who() {
    return new Who(address.getHostAddress(), user, machine, proven);
  }

  /** Whether this caller has the name of {@code owner}, and the personal key if that had one. */
  public boolean isSameUser(Who owner) {
    return user.equals(owner.user()) && (proven || !owner.proven());
  }

  /** Whether what is sent to this caller is hidden from the network. */
  public boolean isConfidential() {
    return encrypted || address.isLoopbackAddress();
  }

  /** The address comes first and the names in quotes, so that no name can pose as anything else. */
  public String audited() {
    return address.getHostAddress()
        + " "
        + Audit.quoted(user + "@" + machine)
        + (proven ? " (by key)" : "");
  }

  @Override
  public String toString() {
    return user + "@" + machine + " (" + address.getHostAddress() + ")";
  }
}
