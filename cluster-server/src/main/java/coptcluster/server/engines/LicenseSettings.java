package coptcluster.server.engines;

import coptcluster.engine.copt.CoptLicense;
import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniSection;
import coptcluster.settings.Notice;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The node's licence: {@code [FLS]} over {@code [WLS]} over {@code [Licensing]}.
 *
 * @param optionalFiles the licence is files under their default names. The vendor's {@code cls.ini}
 *     names them whether or not they exist, so their absence is no fault
 * @param notices what the administrator should know of these settings
 */
public record LicenseSettings(CoptLicense configured, boolean optionalFiles, List<Notice> notices) {
  private static final int FLOATING_PORT = 7979;
  private static final int WEB_TOKEN_SECONDS = 300;

  static LicenseSettings read(ConfigFile config) {
    // All three sections are read, so that none of their keys counts as unknown.
    IniSection section = config.section("Licensing");
    Path license = file(section, "LicenseFile", CoptLicense.LICENSE_NAME, config.base());
    Path key = file(section, "PubkeyFile", CoptLicense.KEY_NAME, config.base());
    Map<String, String> floating = floating(config.section("FLS"));
    List<Notice> notices = new ArrayList<>();
    Map<String, String> web = web(config.section("WLS"), notices);
    if (!floating.isEmpty() || !web.isEmpty()) {
      return new LicenseSettings(
          new CoptLicense.Leased(floating.isEmpty() ? web : floating), false, List.of());
    }
    CoptLicense.KeyFiles files = new CoptLicense.KeyFiles(license, key);
    return new LicenseSettings(
        files, files.equals(CoptLicense.KeyFiles.in(config.base())), List.copyOf(notices));
  }

  /** The manual's rule: a path that starts with "./" alone starts at the working folder. */
  private static Path file(IniSection section, String key, String usualName, Path base) {
    String typed = section.text(key, usualName);
    boolean inWorkingFolder = typed.startsWith("./") || typed.startsWith("." + File.separator);
    return section.path(key, usualName, inWorkingFolder ? workingFolder() : base);
  }

  private static Map<String, String> floating(IniSection section) {
    String server = section.word("TokenServer", "");
    int port = section.integer("TPort", FLOATING_PORT, 1, 65535);
    return server.isEmpty()
        ? Map.of()
        : Map.of(
            CoptLicense.Leased.FLOATING_HOST,
            server,
            CoptLicense.Leased.FLOATING_PORT,
            Integer.toString(port));
  }

  private static Map<String, String> web(IniSection section, List<Notice> notices) {
    String server = section.word("WebServer", "");
    String id = section.word("WebLicenseId", "");
    String accessKey = section.secret("WebAccessKey");
    int seconds = section.integer("WebTokenDuration", WEB_TOKEN_SECONDS, 1, Integer.MAX_VALUE);
    if (id.isEmpty() != accessKey.isEmpty()) {
      notices.add(
          Notice.warning(
              "[WLS] is ignored, as a web licence needs both WebLicenseId and WebAccessKey;"
                  + " the licence files are used"));
    }
    if (id.isEmpty() || accessKey.isEmpty()) {
      return Map.of();
    }
    Map<String, String> settings = new HashMap<>();
    settings.put("WebLicenseId", id);
    settings.put("WebAccessKey", accessKey);
    settings.put("WebTokenDuration", Integer.toString(seconds));
    if (!server.isEmpty()) {
      settings.put("WebServer", server);
    }
    return settings;
  }

  /** What to hand libcopt now. It looks at the disk, since files may arrive while the node runs. */
  CoptLicense current() {
    if (!optionalFiles || (configured instanceof CoptLicense.KeyFiles files && files.isPresent())) {
      return configured;
    }
    // libcopt would find these by itself in the daemon, but not in a worker.
    CoptLicense.KeyFiles atHand = CoptLicense.KeyFiles.in(workingFolder());
    return atHand.isPresent() ? atHand : new CoptLicense.Unconfigured();
  }

  private static Path workingFolder() {
    return Path.of("").toAbsolutePath();
  }
}
