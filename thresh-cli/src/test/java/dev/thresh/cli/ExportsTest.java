package dev.thresh.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An exported type is a promise to users, so this list changes only on purpose. */
class ExportsTest {
  private static final String EXPORTED =
      """
      dev.thresh: BadInputException Workers
      dev.thresh.apps.events: Event EventModel Events Findings Trace
      dev.thresh.apps.faces: FaceImage FaceList FaceModel FaceTrainer Identity LabelledFace
      dev.thresh.apps.foreground: CleanPlate Footage Foreground ForegroundStream Separation
      dev.thresh.apps.repair: Repair Repaired
      dev.thresh.io: Axis Frame Layout Masks Metadata ModelFile NiftiGeometry PictureReader
        Provenance ReadOptions TableOptions TensorFile TensorWriter Tensors VideoReader VideoWriter
        Videos WriteOptions
      dev.thresh.io.calendar: Cycle Folding TimeTable
      dev.thresh.linalg: Buffer Matrix Precision
      dev.thresh.model: Cp Decomposition Diagnostics Doubt Model Outlier Progress Projection
        Projector SampleFit Scores StopReason Tubal Tucker
      dev.thresh.solve: Settings Solver SweepSolver
      dev.thresh.solve.convex: Rstd Snapshots Snn Tsvd
      dev.thresh.solve.cp: RankEvidence RobustCp Rtd
      dev.thresh.solve.tucker: Hooi RobustTucker
      dev.thresh.sweep: Checkpoint Sweeper
      dev.thresh.synthetic: Planted PlantedCp
      dev.thresh.tensor: Algebra Allocator Box ElementType Scratch Shape Spectrum Tensor TensorSink
        TensorSource
      """;

  @Test
  void theModulesExportTheseTypesAndNoOthers() {
    Path[] modules =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.matches(".*thresh-(core|io|video|apps).*"))
            .map(Path::of)
            .toArray(Path[]::new);
    String exported =
        ModuleFinder.of(modules).findAll().stream()
            .flatMap(module -> module.descriptor().exports().stream())
            .filter(export -> !export.isQualified())
            .map(ModuleDescriptor.Exports::source)
            .sorted()
            .map(name -> name + ": " + publicTypes(name))
            .collect(joining("\n"));
    assertThat(exported).isEqualToNormalizingWhitespace(EXPORTED);
  }

  private static String publicTypes(String packageName) {
    return LayeringTest.CLASSES.getPackage(packageName).getClasses().stream()
        .filter(type -> type.isTopLevelClass() && !type.isArray())
        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
        .map(JavaClass::getSimpleName)
        .sorted()
        .collect(joining(" "));
  }
}
