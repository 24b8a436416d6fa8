package coptcluster.engine.copt;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One libcopt file, loaded so that it shares no symbol with any other. It is never unloaded. */
final class CoptLibrary {
  private static final int RTLD_NOW = 2;
  private static final int RTLD_LOCAL = Platform.isMac() ? 4 : 0;
  private static final int MESSAGE_BYTES = 8192;
  private static final Pattern BANNER = Pattern.compile("Cardinal Optimizer v(\\d+\\.\\d+\\.\\d+)");

  /** How our own C client's banner begins. As an engine, it would send each job back to us. */
  private static final String OUR_CLIENT = "COPT Cluster client library";

  /** What every job needs, so that a library without it is turned away before any job is sent. */
  private static final List<String> ESSENTIAL =
      List.of(
          "GetBanner",
          "CreateEnvWithPath",
          "GetLicenseMsg",
          "CreateProb",
          "SearchParamAttr",
          "LoadProb",
          "Solve",
          "Interrupt");

  /** JNA unloads a library that is collected, even while the library's own threads still run. */
  private static final List<CoptApi> LOADED = new CopyOnWriteArrayList<>();

  /** What names have been found to stand for, which spares each run a hundred calls. */
  final Map<String, CoptProblem.NameKind> kinds = new ConcurrentHashMap<>();

  private final CoptApi api;
  private final NativeLibrary symbols;
  private final EngineVersion version;
  private volatile boolean sound = true;

  /** Loading a damaged file can end the process, so a daemon tries each in a worker first. */
  CoptLibrary(Path file) {
    try {
      api = Native.load(file.toAbsolutePath().toString(), CoptApi.class, options());
    } catch (UnsatisfiedLinkError e) {
      // The first line only repeats the path, and those after the second list other places tried.
      String cause =
          String.valueOf(e.getMessage()).lines().skip(1).findFirst().orElse(e.toString());
      throw unusable("cannot be loaded: " + cause.replace(file.toAbsolutePath() + ": ", ""));
    }
    LOADED.add(api);
    symbols = Native.getNativeLibrary(api);
    for (String function : ESSENTIAL) {
      if (!has(function)) {
        throw unusable("has no COPT_" + function + "; it is not COPT's C library");
      }
    }
    String text = message(api::getBanner);
    if (text.startsWith(OUR_CLIENT)) {
      throw unusable(
          "is this cluster's client library, which only sends models to a server; install the"
              + " one from COPT's own package");
    }
    Matcher banner = BANNER.matcher(text);
    if (!banner.find()) {
      throw unusable("does not say which version of COPT it is");
    }
    version = new EngineVersion(CoptSolver.NAME, banner.group(1));
  }

  private static Map<String, Object> options() {
    FunctionMapper prefix =
        (library, method) ->
            "COPT_"
                + Character.toUpperCase(method.getName().charAt(0))
                + method.getName().substring(1);
    Map<String, Object> options = new HashMap<>();
    options.put(Library.OPTION_FUNCTION_MAPPER, prefix);
    options.put(Library.OPTION_STRING_ENCODING, "UTF-8");
    if (!Platform.isWindows()) {
      // Under JNA's default, RTLD_GLOBAL, one version's inner calls would run another's code.
      options.put(Library.OPTION_OPEN_FLAGS, RTLD_NOW | RTLD_LOCAL);
    }
    return options;
  }

  private static Refusal unusable(String fault) {
    return new Refusal(ErrorCode.ENGINE_UNAVAILABLE, CoptFolder.LIBRARY_NAME + " " + fault);
  }

  CoptApi api() {
    return api;
  }

  EngineVersion version() {
    return version;
  }

  void markUnsound() {
    sound = false;
  }

  boolean isSound() {
    return sound;
  }

  boolean has(String function) {
    try {
      symbols.getFunction("COPT_" + function);
      return true;
    } catch (UnsatisfiedLinkError e) {
      return false;
    }
  }

  /** Refuses, by the name that users know, a feature whose function this version lacks. */
  void require(String function, String feature) {
    if (!has(function)) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED, version + " has no " + feature + "; choose a newer COPT");
    }
  }

  String describe(int code) {
    return message((text, size) -> api.getRetcodeMsg(code, text, size));
  }

  /** The text that a function writes into a buffer of the size it is told. */
  static String message(ToIntBiFunction<byte[], Integer> function) {
    byte[] text = new byte[MESSAGE_BYTES];
    return function.applyAsInt(text, text.length) == 0 ? Native.toString(text, "UTF-8") : "";
  }
}
