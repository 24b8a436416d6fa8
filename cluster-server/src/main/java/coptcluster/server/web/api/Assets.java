package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.format.kind.Compression;
import coptcluster.model.format.kind.FileKind;
import coptcluster.server.web.http.WebCall;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The dashboard's files and the API's description, from the jars. */
public final class Assets {
  private static final String OWN = "/coptcluster/server/web/";
  private static final Pattern FILE = Pattern.compile("[a-z-]+\\.(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html",
          "text/html",
          "css",
          "text/css",
          "js",
          "text/javascript",
          "svg",
          "image/svg+xml",
          "yaml",
          "application/yaml");

  public void register(Router router) {
    add(router, "/", OWN + "dashboard/index.html");
    add(router, "/api/v1/openapi.yaml", OWN + "openapi.yaml");
    router.addOpen(
        "/assets/formats.js",
        call -> call.answer(200, type("formats.js"), formatsModule().getBytes(UTF_8)));
    String charts = "/META-INF/resources/webjars/uplot/" + chartVersion() + "/dist/";
    add(router, "/assets/uplot.js", charts + "uPlot.esm.js");
    add(router, "/assets/uplot.css", charts + "uPlot.min.css");
    router.addOpen("/assets/*", Assets::dashboardFile);
  }

  /** The pattern leaves no way out of the dashboard's folder. */
  private static void dashboardFile(WebCall call, String name) {
    String resource = OWN + "dashboard/" + name;
    if (!FILE.matcher(name).matches() || Assets.class.getResource(resource) == null) {
      throw new Refusal(ErrorCode.NOT_FOUND, "the dashboard has no such file");
    }
    call.answer(200, type(name), read(resource));
  }

  private static String chartVersion() {
    Properties properties = new Properties();
    try {
      properties.load(
          new ByteArrayInputStream(read("/META-INF/maven/org.webjars.npm/uplot/pom.properties")));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    return properties.getProperty("version");
  }

  /** Tells the dashboard what the endings of a file's name mean. */
  private static String formatsModule() {
    return constant("COMPRESSIONS", Compression.suffixes())
        + constant("MODEL_EXTENSIONS", extensions(FileKind::isModel))
        + constant("OTHER_EXTENSIONS", extensions(kind -> !kind.isModel()));
  }

  private static List<String> extensions(Predicate<FileKind> wanted) {
    return Stream.of(FileKind.values())
        .filter(wanted)
        .flatMap(kind -> kind.extensions().stream())
        .toList();
  }

  private static String constant(String name, List<String> words) {
    return "export const %s = ['%s'];\n".formatted(name, String.join("', '", words));
  }

  private static void add(Router router, String path, String resource) {
    router.addOpen(path, call -> call.answer(200, type(resource), read(resource)));
  }

  private static String type(String file) {
    return TYPES.get(file.substring(file.lastIndexOf('.') + 1)) + "; charset=utf-8";
  }

  private static byte[] read(String resource) {
    try (InputStream bytes =
        Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
      return bytes.readAllBytes();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
