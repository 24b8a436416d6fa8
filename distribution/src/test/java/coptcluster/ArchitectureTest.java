package coptcluster;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import coptcluster.link.Connector;
import coptcluster.link.SocketLink;
import coptcluster.link.SystemClock;
import coptcluster.protocol.Wire;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("coptcluster");

  @Test
  void modulesUseOnlyThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInAnyPackage("coptcluster..")
        .layer("model")
        .definedBy("coptcluster.model..")
        .layer("engines")
        .definedBy("coptcluster.engine..")
        .layer("client")
        .definedBy(
            describe(
                "the rest",
                type ->
                    !type.getPackageName()
                        .matches("coptcluster\\.(model|engine|server|tool)\\b.*")))
        .layer("server")
        .definedBy("coptcluster.server..")
        .layer("tool")
        .definedBy("coptcluster.tool..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("engines")
        .mayOnlyAccessLayers("model")
        .whereLayer("client")
        .mayOnlyAccessLayers("model")
        .whereLayer("server")
        .mayOnlyAccessLayers("model", "engines", "client")
        .whereLayer("tool")
        .mayOnlyAccessLayers("model", "client")
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("coptcluster.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheEnginesUseJna() {
    noClasses()
        .that()
        .resideOutsideOfPackage("coptcluster.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.sun.jna..")
        .check(PRODUCT);
  }

  @Test
  void theSchedulerHasNoInputOutputClockOrThread() {
    noClasses()
        .that()
        .resideInAPackage("coptcluster.server.scheduling..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.nio..",
            "java.net..",
            "java.util.concurrent..",
            "io.netty..",
            "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(System.class, Thread.class, Clock.class)
        .orShould()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the machine's time or zone is read",
                access ->
                    access.getTargetOwner().getPackageName().equals("java.time")
                        && access.getName().matches("now|system.*")))
        .check(PRODUCT);
  }

  @Test
  void followingAJobNeedsNoClockSleepOrSocketOfItsOwn() {
    noClasses()
        .that()
        .resideInAPackage("coptcluster.run..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.net..", "javax.net..", "java.nio.channels..", "java.util.concurrent.locks..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            System.class,
            Clock.class,
            Instant.class,
            TimeUnit.class,
            CompletableFuture.class,
            SystemClock.class,
            Connector.class,
            SocketLink.class)
        .orShould()
        .callMethodWhere(target(nameMatching("sleep|wait|await")))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({"Solve, coptcluster.run.Attempt", "ResumeSession, coptcluster.session.NodeSession"})
  void oneClassBuildsEachRequestOfRecovery(String message, String builder) {
    assertThat(PRODUCT.get(Wire.class.getName() + "$" + message).getMethodCallsToSelf())
        .filteredOn(
            call ->
                call.getName().matches("newBuilder|toBuilder")
                    && !call.getOriginOwner().getName().startsWith(Wire.class.getName()))
        .extracting(call -> call.getOriginOwner().getName())
        .containsOnly(builder);
  }

  @Test
  void everyPackageIsCheckedForNullness() {
    Set<String> unmarked = new TreeSet<>();
    for (JavaClass type : PRODUCT) {
      if (!type.getPackage().isAnnotatedWith(NullMarked.class)) {
        unmarked.add(type.getPackageName());
      }
    }
    assertThat(unmarked).isEmpty();
  }
}
