package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.logging.Audit;
import coptcluster.server.web.http.WebCall;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's route. Each needs a login, unless it was added as open. */
public final class Router implements Consumer<WebCall> {
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);
  private static final Set<ErrorCode> AUDITED =
      EnumSet.of(
          ErrorCode.LOGIN_FAILED,
          ErrorCode.FILTERED,
          ErrorCode.FORBIDDEN,
          ErrorCode.TLS,
          ErrorCode.TOO_MANY_CONNECTIONS);

  @FunctionalInterface
  private interface RouteAction {
    void run(WebCall call, String subject, QueryStringDecoder uri);
  }

  private record WebRoute(String method, Pattern path, RouteAction action) {}

  private final List<WebRoute> routes = new ArrayList<>();
  private final SiteRules sites;
  private final WebLogin login;

  public Router(SiteRules sites, WebLogin login) {
    this.sites = sites;
    this.login = login;
    add("POST", "/api/v1/login", login::issueToken);
    add("DELETE", "/api/v1/login", login::dropToken);
  }

  /** A {@code *} in the path stands for one segment, which becomes the request's subject. */
  public void add(String method, String path, Consumer<ApiRequest> handler) {
    route(
        method,
        path,
        (call, subject, uri) -> {
          sites.checkOrigin(
              call.header("Host"), call.header("Origin"), call.header("Sec-Fetch-Site"));
          handler.accept(new ApiRequest(call, login.identify(call), subject, uri.parameters()));
        });
  }

  /** Only for what changes nothing and tells nothing of the cluster's work. */
  void addOpen(String path, Consumer<WebCall> handler) {
    addOpen(path, (call, subject) -> handler.accept(call));
  }

  /** The same, for a path with a {@code *}. */
  void addOpen(String path, BiConsumer<WebCall, String> handler) {
    // Monitors ask with HEAD. The codec leaves the body of that answer out.
    for (String method : List.of("GET", "HEAD")) {
      route(method, path, (call, subject, uri) -> handler.accept(call, subject));
    }
  }

  private void route(String method, String path, RouteAction action) {
    routes.add(
        new WebRoute(
            method, Pattern.compile(path.replace(".", "\\.").replace("*", "([^/]+)")), action));
  }

  @Override
  public void accept(WebCall call) {
    try {
      call.requireSound();
      sites.checkHost(call.header("Host"));
      dispatch(call, decode(call.uri()));
    } catch (Refusal refusal) {
      if (AUDITED.contains(refusal.code())) {
        Audit.refusal(call.address().getHostAddress() + " on the web port", refusal);
      }
      call.refuse(refusal);
    } catch (UncheckedIOException gone) {
      throw gone;
    } catch (RuntimeException e) {
      LOG.error("internal error in a web request: {}", e.toString(), e);
      call.refuse(new Refusal(ErrorCode.INTERNAL, "internal error; see the server's log"));
    }
  }

  private static QueryStringDecoder decode(String uri) {
    try {
      // Netty reads each byte as a character, and curl sends a name in UTF-8 just as it was typed.
      QueryStringDecoder decoded =
          QueryStringDecoder.builder()
              .semicolonIsNormalChar(true)
              .build(new String(uri.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
      decoded.path();
      decoded.parameters();
      return decoded;
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          ErrorCode.INVALID, "the address has a % that starts no escape; write %25", e);
    }
  }

  private void dispatch(WebCall call, QueryStringDecoder uri) {
    List<String> allowed = new ArrayList<>();
    for (WebRoute route : routes) {
      Matcher match = route.path.matcher(uri.path());
      if (match.matches() && route.method.equals(call.method())) {
        route.action.run(call, match.groupCount() > 0 ? match.group(1) : "", uri);
        return;
      } else if (match.matches()) {
        allowed.add(route.method);
      }
    }
    if (allowed.isEmpty()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND, "there is no such route; /api/v1/openapi.yaml lists them");
    }
    call.setHeader("Allow", String.join(", ", allowed));
    call.setStatusOfRefusal(HttpResponseStatus.METHOD_NOT_ALLOWED);
    throw new Refusal(ErrorCode.UNSUPPORTED, "this route takes " + String.join(" or ", allowed));
  }
}
