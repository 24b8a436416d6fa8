package coptcluster.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Calls a daemon's web port, and holds every answer to the OpenAPI file that the port serves. */
public record WebClient(
    String base, HttpClient http, JsonNode api, String authorization, String secret) {
  /** A request fails if the server closes an idle connection just as it is used again. */
  public static final String SECTION = "[Web]\nPort = 0\nTimeout = 3600";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  public record WebAnswer(int status, String text) {
    public JsonNode json() throws IOException {
      assertThat(status).as(text).isBetween(200, 201);
      return JSON.readTree(text);
    }

    void assertRefused(int expected, ErrorCode code) throws IOException {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(JSON.readTree(text).at("/error/code").asInt()).as(text).isEqualTo(code.number());
    }
  }

  static int port(TestDaemon daemon) {
    return Integer.parseInt(daemon.program().awaitOutput("web started at port (\\d+)\\s").group(1));
  }

  public static WebClient of(TestDaemon daemon) throws Exception {
    return of("http://127.0.0.1:" + port(daemon), HttpClient.newBuilder());
  }

  static WebClient of(String base, HttpClient.Builder builder) throws Exception {
    HttpClient http = builder.version(HttpClient.Version.HTTP_1_1).build();
    String description =
        http.send(
                HttpRequest.newBuilder(URI.create(base + "/api/v1/openapi.yaml")).build(),
                HttpResponse.BodyHandlers.ofString())
            .body();
    return new WebClient(base, http, new YAMLMapper().readTree(description), "", "");
  }

  WebClient as(String nameAndSecret) {
    return new WebClient(
        base,
        http,
        api,
        "Basic " + Base64.getEncoder().encodeToString(nameAndSecret.getBytes(UTF_8)),
        secret);
  }

  WebClient withSecret(String own) {
    return new WebClient(base, http, api, authorization, own);
  }

  WebClient withToken() throws Exception {
    return new WebClient(
        base, http, api, "Bearer " + post("login", "").json().required("token").asText(), "");
  }

  /** A path with no slash at its start lies under /api/v1. */
  public HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + (path.startsWith("/") ? "" : "/api/v1/") + path))
            .timeout(Program.PATIENCE.multipliedBy(2));
    if (!secret.isEmpty()) {
      request.header("Client-Secret", secret);
    }
    return authorization.isEmpty() ? request : request.header("Authorization", authorization);
  }

  public WebAnswer get(String path) throws Exception {
    return send(request(path));
  }

  WebAnswer post(String path, String body) throws Exception {
    return send(request(path).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  JsonNode command(String name, String... arguments) throws Exception {
    return post("commands/" + name, JSON.writeValueAsString(Map.of("arguments", arguments)))
        .json()
        .required("result");
  }

  String submit(String name, String model) throws Exception {
    return post("jobs?name=" + URLEncoder.encode(name, UTF_8), model)
        .json()
        .required("job")
        .asText();
  }

  public WebAnswer send(HttpRequest.Builder builder) throws Exception {
    HttpRequest request = builder.build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    JsonNode responses =
        api.required("paths").properties().stream()
            .filter(
                path ->
                    request.uri().getPath().matches(path.getKey().replaceAll("\\{\\w+}", "[^/]+")))
            .findFirst()
            .orElseThrow()
            .getValue()
            .required(request.method().toLowerCase(Locale.ROOT))
            .required("responses");
    JsonNode described =
        responses.required(response.statusCode() < 400 ? "" + response.statusCode() : "default");
    described =
        described.has("$ref") ? api.at(described.get("$ref").asText().substring(1)) : described;
    String type = response.headers().firstValue("Content-Type").orElseThrow().replaceAll(";.*", "");
    JsonNode content = described.required("content").required(type);
    if (type.equals("application/json")) {
      assertFits(content.required("schema").<ObjectNode>deepCopy(), response.body());
    }
    return new WebAnswer(response.statusCode(), response.body());
  }

  void assertFits(String schemaName, String json) throws IOException {
    assertFits(JSON.createObjectNode().put("$ref", "#/components/schemas/" + schemaName), json);
  }

  private void assertFits(ObjectNode schema, String json) throws IOException {
    schema.set("components", api.required("components"));
    assertThat(SCHEMAS.getSchema(schema).validate(JSON.readTree(json))).as(json).isEmpty();
  }

  /** The lines of an event stream, as they come. */
  Stream<String> events(String query) throws Exception {
    return http.send(request("events" + query).build(), HttpResponse.BodyHandlers.ofLines()).body();
  }

  /** Sends bytes that no proper client would. */
  Socket raw(String text) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(2048);
    socket.setSoTimeout((int) Program.PATIENCE.toMillis());
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), URI.create(base).getPort()));
    socket.getOutputStream().write(text.replace("\n", "\r\n").getBytes(UTF_8));
    return socket;
  }

  String rawAnswer(String text) throws IOException {
    try (Socket socket = raw(text)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
