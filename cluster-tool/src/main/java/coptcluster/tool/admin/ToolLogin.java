package coptcluster.tool.admin;

import coptcluster.link.Connector;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import coptcluster.settings.TlsSetup;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Where the tool gets its password and its TLS files. */
final class ToolLogin {
  private static final String PASSWORD_VARIABLE = "COPT_CLUSTER_PASSWD";

  @Option(names = "-x", paramLabel = "passwd", parameterConsumer = NextWord.class)
  private @Nullable String password;

  @Option(names = "--password-file", paramLabel = "FILE")
  private @Nullable Path passwordFile;

  @Option(names = "--ca-file", paramLabel = "FILE")
  private @Nullable Path authorities;

  @Option(names = "--cert-file", paramLabel = "FILE")
  private @Nullable Path certificate;

  @Option(names = "--certkey-file", paramLabel = "FILE")
  private @Nullable Path key;

  /** Takes the next word as it is, even if it looks like an option. */
  static final class NextWord implements CommandLine.IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new CommandLine.ParameterException(
            command.commandLine(), "a password must follow -x");
      }
      option.setValue(words.pop());
    }
  }

  /** Connects. If the server wants a password and none was given, a terminal is asked for it. */
  ServerLink connect(ServerAddress server, Consumer<Notice> notices) throws IOException {
    Optional<TlsSetup> tls =
        TlsSetup.load(
                Optional.ofNullable(authorities),
                Optional.ofNullable(certificate),
                Optional.ofNullable(key))
            .or(() -> ClientSettings.findTls(notices));
    String given = givenPassword();
    try {
      return logIn(server, given, tls, notices);
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.LOGIN_FAILED || !given.isEmpty() || terminal().isEmpty()) {
        throw refusal;
      }
      return logIn(server, ask("Password: "), tls, notices);
    }
  }

  private static ServerLink logIn(
      ServerAddress server, String password, Optional<TlsSetup> tls, Consumer<Notice> notices)
      throws IOException {
    return Connector.connect(
        server, Wire.Role.ROLE_TOOL, new Credentials(password, Optional.empty(), "", tls), notices);
  }

  private String givenPassword() {
    if (password != null) {
      return password;
    } else if (passwordFile == null) {
      return Objects.requireNonNullElse(System.getenv(PASSWORD_VARIABLE), "");
    }
    try (BufferedReader lines = Files.newBufferedReader(passwordFile)) {
      return Objects.requireNonNullElse(lines.readLine(), "").replace("\uFEFF", "").strip();
    } catch (IOException e) {
      String cause =
          e instanceof CharacterCodingException ? "save it as UTF-8" : Failures.describe(e);
      throw new Refusal(
          ErrorCode.FILE, "cannot read --password-file " + passwordFile + ": " + cause, e);
    }
  }

  /**
   * For {@code setpasswd} without a parameter, which keeps the password out of the shell's history.
   */
  static String askForNewPassword() {
    String first = ask("New password: ");
    if (!first.equals(ask("Again: "))) {
      throw new Refusal(ErrorCode.INVALID, "the two passwords differ; nothing was changed");
    }
    return first;
  }

  private static String ask(String prompt) {
    return terminal()
        .map(console -> console.readPassword(prompt))
        .map(String::new)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.INVALID, "no password was given, and none was typed at a terminal"));
  }

  /** Java 22 to 24 also give a console for a pipe, whose next line then serves as the password. */
  private static Optional<Console> terminal() {
    return Optional.ofNullable(System.console());
  }
}
