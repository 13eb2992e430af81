package dev.thresh.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.thresh.memory.Memory;
import dev.thresh.model.Projector;
import java.lang.foreign.Linker;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeringTest {
  /** From the bottom up. */
  private static final List<String> LAYERS =
      List.of(
          "dev.thresh",
          "dev.thresh.memory",
          "dev.thresh.linalg..",
          "dev.thresh.tensor..",
          "dev.thresh.sweep..",
          "dev.thresh.noise..",
          "dev.thresh.contraction",
          "dev.thresh.model..",
          "dev.thresh.solve",
          "dev.thresh.fit..",
          "dev.thresh.solve.*",
          "dev.thresh.synthetic..",
          "dev.thresh.io..",
          "dev.thresh.video..",
          "dev.thresh.apps..",
          "dev.thresh.cli..");

  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.thresh");

  @Test
  void importsPointDown() {
    for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
      String[] above = LAYERS.subList(layer + 1, LAYERS.size()).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .and()
          .doNotBelongToAnyOf(Projector.class) // Its factory lets a model project samples.
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(above)
          .check(CLASSES);
    }
  }

  @Test
  void onlyBlasCallsNativeCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.thresh.linalg.blas")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Linker.class)
        .check(CLASSES);
  }

  @Test
  void theLibraryNeverPrints() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.thresh.cli..")
        .should(ACCESS_STANDARD_STREAMS)
        .check(CLASSES);
  }

  @Test
  void theLibraryCollectsGarbageOnlyWhereThatIsOptIn() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.thresh.cli..")
        .and()
        .doNotBelongToAnyOf(Memory.class)
        .should()
        .callMethod(System.class, "gc")
        .check(CLASSES);
  }
}
