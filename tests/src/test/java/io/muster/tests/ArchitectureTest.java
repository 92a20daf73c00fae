package io.muster.tests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.muster.internal.os.Memory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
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
            "io.muster.arrow",
            "io.muster.spark",
            "io.muster.junit",
            "io.muster.mpi",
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

    /** A nested class counts as part of its outer one. */
    @Test
    void noMoreThanThreeInternalClassesFormACycle() {
        Map<String, Set<String>> uses = new TreeMap<>();
        for (JavaClass type : MAIN.that(resideInAPackage("io.muster.internal..").and(resideOutsideOfPackages(TOOLS)))) {
            Set<String> targets = uses.computeIfAbsent(outerName(type), name -> new TreeSet<>());
            type.getDirectDependenciesFromSelf()
                    .forEach(use -> targets.add(outerName(use.getTargetClass().getBaseComponentType())));
        }
        Map<String, Set<String>> reach = new TreeMap<>();
        uses.keySet().forEach(name -> reach.put(name, reachableFrom(name, uses)));
        assertThat(reach)
                .hasSizeGreaterThan(100)
                .allSatisfy((name, reached) -> assertThat(reached.stream()
                                .filter(other -> reach.get(other).contains(name)))
                        .as("the cycle of %s", name)
                        .hasSizeLessThanOrEqualTo(3));
    }

    private static Set<String> reachableFrom(String start, Map<String, Set<String>> uses) {
        Set<String> reached = new TreeSet<>(Set.of(start));
        Deque<String> open = new ArrayDeque<>(reached);
        while (!open.isEmpty()) {
            uses.get(open.pop()).stream()
                    .filter(uses::containsKey)
                    .filter(reached::add)
                    .forEach(open::push);
        }
        return reached;
    }

    private static String outerName(JavaClass type) {
        return type.getName().replaceFirst("\\$.*", "");
    }

    @Test
    void theEnginesPackagesUseOnlyThoseBelowThem() {
        List<String> layers = Stream.of("bootstrap", "comm", "call", "progress", "health", "p2p")
                .map(name -> "io.muster.internal." + name)
                .toList();
        for (int layer = 1; layer < layers.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(layers.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.subList(0, layer).toArray(String[]::new))
                    .check(MAIN);
        }
    }

    @Test
    void theLayersOverTheApiMakeNoRawAccess() {
        noClasses()
                .that()
                .resideInAnyPackage("io.muster.shuffle..", "io.muster.arrow..", "io.muster.spark..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Memory.class)
                .check(MAIN);
    }

    @Test
    void noClassNameIsUsedTwice() {
        assertThat(MAIN.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().equals("mpi"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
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

    /** Package {@code mpi} is left out: its abort must end the process. So is JUnit's, which starts processes. */
    @Test
    void theLibraryLeavesTheJvmAndItsStdoutAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.muster..")
                .and()
                .resideOutsideOfPackages(TOOLS)
                .and()
                .resideOutsideOfPackages("io.muster.junit", "io.muster.mpi..")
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
