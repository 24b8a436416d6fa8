package coptcluster.server.access;

import coptcluster.server.access.filter.FilterFile;
import coptcluster.server.access.filter.FilterList;
import coptcluster.server.access.filter.FilterMode;
import coptcluster.server.access.filter.FilterPolicy;
import coptcluster.server.access.login.LoginSettings;
import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniSection;
import coptcluster.settings.Notice;
import coptcluster.settings.TlsSetup;
import java.nio.file.Files;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The keys of {@code cls.ini} that say who may connect, with the files that they name.
 *
 * @param warnings what is allowed but probably not meant
 */
public record AccessSettings(
    FilterFile filterFile,
    FilterPolicy filters,
    LoginSettings login,
    Optional<TlsSetup> tls,
    boolean requireClientCertificate,
    List<Notice> warnings) {
  private static final Duration RENEWAL_NOTICE = Duration.ofDays(14);
  private static final Pattern QUOTED_OR_COMMENTED =
      Pattern.compile("^([\"']).*\\1$|\\h[#;]|^[#;]\\h");

  public static AccessSettings read(ConfigFile config) {
    LoginSettings login = LoginSettings.read(config);
    IniSection ssl = config.section("SSL");
    Optional<TlsSetup> tls = TlsSetup.read(ssl, config.base());
    boolean requireClientCertificate = ssl.flag("RequireClientCert", false);
    if (tls.isPresent() && tls.get().certificate().isEmpty()) {
      throw ssl.invalid(
          "CaFile",
          "without CertFile and CertkeyFile this server would speak plain text; set them too");
    } else if (requireClientCertificate && tls.filter(TlsSetup::hasAuthorities).isEmpty()) {
      throw ssl.invalid("RequireClientCert", "it needs CaFile, CertFile and CertkeyFile");
    }
    FilterMode mode = FilterMode.read(config.section("Filter"));
    FilterFile file = FilterFile.find(config);
    FilterPolicy filters = new FilterPolicy(mode, file.read());

    List<Notice> warnings = new ArrayList<>();
    tls.flatMap(TlsSetup::certificate).ifPresent(own -> checkExpiry(own, warnings));
    if (Stream.of(login.password(), login.adminPassword(), login.nodePassword())
        .anyMatch(QUOTED_OR_COMMENTED.asPredicate())) {
      warnings.add(
          Notice.warning(
              "a password in cls.ini has quotes or what looks like a comment; they count as part of it"));
    }
    checkFilters(filters, warnings);
    config
        .path()
        .map(ini -> ini.resolveSibling(file.path().getFileName()))
        .filter(beside -> Files.exists(beside) && !beside.equals(file.path()))
        .ifPresent(
            beside ->
                warnings.add(
                    Notice.warning(
                        "the filters are those of "
                            + file.path()
                            + ", not "
                            + beside
                            + "; [Filter] FilterListFile chooses")));
    return new AccessSettings(
        file, filters, login, tls, requireClientCertificate, List.copyOf(warnings));
  }

  private static void checkExpiry(X509Certificate own, List<Notice> warnings) {
    Instant end = own.getNotAfter().toInstant();
    if (end.isBefore(Instant.now().plus(RENEWAL_NOTICE))) {
      warnings.add(
          Notice.warning(
              "the certificate in [SSL] CertFile is valid only until "
                  + end
                  + "; renew it, and restart"));
    }
  }

  private static void checkFilters(FilterPolicy filters, List<Notice> warnings) {
    for (FilterList list : FilterList.values()) {
      if (!filters.rules(list).isEmpty()) {
        filters
            .mode()
            .whyIgnored(list)
            .ifPresent(
                why -> warnings.add(Notice.warning(list + " has no effect, because " + why)));
      }
    }
  }

  /** Whether a client needs neither a secret, nor a certificate, nor a place on the whitelist. */
  boolean isOpen(String presentPassword) {
    return presentPassword.isEmpty()
        && !login.requireUserKeys()
        && !requireClientCertificate
        && !filters.mode().whiteListOnly();
  }
}
