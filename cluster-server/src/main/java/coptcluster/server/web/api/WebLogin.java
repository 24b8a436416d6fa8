package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Gate;
import coptcluster.server.network.LoginThrottle;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.web.http.WebCall;
import coptcluster.settings.PersonalKey;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Says who sent a request, by the filters and secrets of the daemon's own port. There are no
 * cookies, so a browser has nothing that it would send on another site's behalf.
 */
public final class WebLogin {
  private static final String ANONYMOUS = "anonymous";

  /** What filter rules see as the machine's name. */
  private static final String MACHINE = "web";

  private static final String SECRET_HEADER = "Client-Secret";
  private static final String BASIC = "Basic ";
  private static final String BEARER = "Bearer ";
  private static final int MAX_TOKENS = 10_000;

  /** A role that a visitor may have, and the secret that it takes; none on an open server. */
  private record Entrance(Caller caller, Map<Wire.Secret, Scram.Verifier> demands) {
    LoginThrottle.Attempts attempts() {
      return new LoginThrottle.Attempts(
          caller.address(), caller.role().name() + " " + demands.keySet());
    }
  }

  private record IssuedToken(Entrance entrance, Instant expires) {}

  private final Gate gate;
  private final boolean exposed;
  private final Duration tokenLife;

  @GuardedBy("tokens")
  private final Map<String, IssuedToken> tokens = new LinkedHashMap<>();

  /** A port that is {@code exposed} beyond loopback admits nobody without a secret. */
  public WebLogin(Gate gate, boolean exposed, Duration tokenLife) {
    this.tokenLife = tokenLife;
    this.gate = gate;
    this.exposed = exposed;
  }

  Caller identify(WebCall call) {
    String header = call.header("Authorization");
    if (hasScheme(header, BEARER)) {
      return byToken(call.address(), header.substring(BEARER.length()).strip());
    }
    Caller caller =
        header.isEmpty() ? byPassword(call.address(), ANONYMOUS, "") : byBasicHeader(call, header);
    return caller.withSecret(secret(call.header(SECRET_HEADER).strip(), caller.user()));
  }

  /**
   * The name counts too, so that two people who share a browser keep their own jobs. The web port
   * is on loopback or speaks TLS, and a browser keeps a secret for each server, so it may be sent.
   */
  private static SecretClaim secret(String secret, String user) {
    if (secret.isEmpty()) {
      return SecretClaim.NONE;
    } else if (!secret.matches("[!-~]{32,256}")) {
      throw new Refusal(
          ErrorCode.INVALID,
          SECRET_HEADER
              + " takes 32 to 256 random ASCII characters without blanks, as from 'openssl rand -hex 32'");
    }
    ByteString digest = Scram.sha256(ByteString.copyFromUtf8(secret + " " + user));
    return new SecretClaim("web:" + HexFormat.of().formatHex(digest.toByteArray()), true);
  }

  private Caller byBasicHeader(WebCall call, String header) {
    String pair = hasScheme(header, BASIC) ? decode(header.substring(BASIC.length()).strip()) : "";
    int colon = pair.indexOf(':');
    if (colon < 0) {
      throw failed("Authorization must be Basic with name:password, or Bearer with a token");
    }
    String name = pair.substring(0, colon).strip();
    if (name.length() > Protocol.MAX_NAME_CHARS) {
      throw failed("a user's name has at most " + Protocol.MAX_NAME_CHARS + " characters");
    }
    return byPassword(call.address(), name.isEmpty() ? ANONYMOUS : name, pair.substring(colon + 1));
  }

  private static boolean hasScheme(String header, String scheme) {
    return header.regionMatches(true, 0, scheme, 0, scheme.length());
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  /** The highest role that the secret opens. A personal key never makes an administrator. */
  private Caller byPassword(InetAddress address, String user, String secret) {
    boolean key = PersonalKey.parse(user + ":" + secret).isPresent();
    List<Entrance> entrances = new ArrayList<>();
    Refusal refusal =
        failed(
            secret.isEmpty()
                ? "log in with a name and a password or personal key"
                : "wrong password or personal key");
    for (Wire.Role role :
        key
            ? List.of(Wire.Role.ROLE_CLIENT)
            : List.of(Wire.Role.ROLE_TOOL, Wire.Role.ROLE_CLIENT)) {
      try {
        entrances.add(
            entrance(
                new Caller(
                    role, address, user, MACHINE, key, gate.tls().isPresent(), SecretClaim.NONE)));
      } catch (Refusal closed) {
        if (closed.code() == ErrorCode.FILTERED
            && role == Wire.Role.ROLE_CLIENT
            && entrances.isEmpty()) {
          refusal = closed;
        }
      }
    }
    List<Entrance> guarded =
        entrances.stream()
            .filter(entrance -> !secret.isEmpty() && !entrance.demands.isEmpty())
            .toList();
    long waitMillis =
        guarded.stream()
            .mapToLong(entrance -> gate.throttle().takeTurn(entrance.attempts()))
            .max()
            .orElse(0);
    LockSupport.parkNanos(MILLISECONDS.toNanos(waitMillis));
    for (Entrance entrance : guarded) {
      if (entrance.demands.values().stream().allMatch(verifier -> proves(secret, verifier))) {
        gate.throttle().report(entrance.attempts(), true);
        return entrance.caller;
      }
    }
    guarded.forEach(entrance -> gate.throttle().report(entrance.attempts(), false));
    // A wrong password is refused even where none is needed, so that nobody is demoted unawares.
    for (Entrance entrance : guarded.isEmpty() ? entrances : List.<Entrance>of()) {
      if (entrance.demands.isEmpty()) {
        return entrance.caller;
      }
    }
    throw refusal;
  }

  private Entrance entrance(Caller caller) {
    Map<Wire.Secret, Scram.Verifier> demands =
        gate.admit(
            caller,
            Set.of(
                caller.proven() ? Wire.Secret.SECRET_PERSONAL_KEY : Wire.Secret.SECRET_PASSWORD));
    if (exposed && demands.isEmpty()) {
      throw failed("the web port admits nobody without a password; set one with setpasswd");
    }
    return new Entrance(caller, demands);
  }

  private static boolean proves(String secret, Scram.Verifier verifier) {
    return Scram.same(
        verifier.storedKey(),
        Scram.derive(secret, verifier.salt(), verifier.iterations()).verifier().storedKey());
  }

  /** A token ends with the password or key that it was given for, and the filters still apply. */
  private Caller byToken(InetAddress address, String token) {
    IssuedToken issued;
    synchronized (tokens) {
      issued = tokens.get(token);
    }
    if (issued == null
        || Instant.now().isAfter(issued.expires)
        || !issued.entrance.caller.address().equals(address)
        || !issued.entrance.equals(entrance(issued.entrance.caller))) {
      throw failed("this login has ended; log in again");
    }
    return issued.entrance.caller;
  }

  /** What must stay the same for a request that goes on for long to stay logged in. */
  Object standing(ApiRequest request) {
    return hasScheme(request.call().header("Authorization"), BEARER)
        ? identify(request.call())
        : entrance(request.caller());
  }

  void issueToken(ApiRequest request) {
    request.allow();
    if (hasScheme(request.call().header("Authorization"), BEARER)) {
      throw failed("a token cannot renew itself; log in with a password or personal key");
    }
    String token = HexFormat.of().formatHex(Scram.random(Scram.NONCE_BYTES).toByteArray());
    IssuedToken issued = new IssuedToken(entrance(request.caller()), Instant.now().plus(tokenLife));
    synchronized (tokens) {
      tokens.put(token, issued);
      if (tokens.size() > MAX_TOKENS) {
        tokens.remove(tokens.keySet().iterator().next());
      }
    }
    request
        .call()
        .answerJson(
            200,
            new TreeMap<>(
                Map.of(
                    "token",
                    token,
                    "user",
                    request.caller().user(),
                    "administrator",
                    request.isAdministrator(),
                    "expires",
                    issued.expires.toString())));
  }

  void dropToken(ApiRequest request) {
    request.allow();
    String header = request.call().header("Authorization");
    synchronized (tokens) {
      tokens.remove(hasScheme(header, BEARER) ? header.substring(BEARER.length()).strip() : "");
    }
    request.call().answerJson(200, Map.of());
  }

  private static Refusal failed(String message) {
    return new Refusal(ErrorCode.LOGIN_FAILED, message);
  }
}
