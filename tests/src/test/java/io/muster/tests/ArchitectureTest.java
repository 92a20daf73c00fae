package io.muster.tests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.muster", "mpi");

    private static final String[] TOOLS = {"io.muster.internal.lab..", "io.muster.internal.launcher.."};

    /** The top package of each module, lowest first. A class belongs to the longest that matches. */
    private static final List<String> MODULES = List.of(
            "io.muster.internal.os",
            "io.muster.internal.shm",
            "io.muster.internal.net",
            "io.muster",
            "io.muster.shuffle",
            "io.muster.spark",
            "mpi",
            "io.muster.internal.lab",
            "io.muster.internal.launcher");

    @Test
    void aModuleUsesOnlyThoseBeforeIt() {
        for (int i = 0; i < MODULES.size(); i++) {
            int level = i;
            noClasses()
                    .that(describe("are in the module of " + MODULES.get(level), type -> level(type) == level))
                    .should()
                    .dependOnClassesThat(describe("are in a later module", type -> level(type) > level))
                    .allowEmptyShould(true)
                    .check(MAIN);
        }
    }

    private static int level(JavaClass type) {
        int level = -1;
        for (String top : MODULES) {
            boolean longer = level < 0 || top.length() > MODULES.get(level).length();
            if (longer && type.getName().startsWith(top + ".")) level = MODULES.indexOf(top);
        }
        return level;
    }

    @Test
    void theNetworkKnowsNothingOfSharedMemory() {
        noClasses()
                .that()
                .resideInAPackage("io.muster.internal.net..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.muster.internal.shm..")
                .allowEmptyShould(true)
                .check(MAIN);
    }

    @Test
    void theEngineNeverUsesTheFacade() {
        noClasses()
                .that()
                .resideInAnyPackage("io.muster.internal..", "io.muster.spi..")
                .and()
                .resideOutsideOfPackages(TOOLS)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.muster")
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("(**)").should().beFreeOfCycles().check(MAIN);
    }

    /** Package {@code mpi} is left out: its shape is that of Open MPI's bindings. */
    @Test
    void thePublicApiCannotBeSubclassed() {
        classes()
                .that()
                .arePublic()
                .and()
                .resideOutsideOfPackages("..internal..", "mpi..")
                .should(be(describe("final, sealed, an interface or an enum", ArchitectureTest::isClosed)))
                .check(MAIN);
    }

    private static boolean isClosed(JavaClass type) {
        return type.isInterface()
                || type.isEnum()
                || type.getModifiers().contains(JavaModifier.FINAL)
                || type.reflect().isSealed();
    }

    /** Package {@code mpi} is left out: its abort must end the process. */
    @Test
    void theLibraryLeavesTheJvmAndItsStdoutAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.muster..")
                .and()
                .resideOutsideOfPackages(TOOLS)
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .orShould()
                .accessField(System.class, "out")
                .check(MAIN);
    }
}
