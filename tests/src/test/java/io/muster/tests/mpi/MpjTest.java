package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the programs in the tests of module mpj, which cannot share a class path with this one's package mpi. */
class MpjTest {
    private static final Path MODULE = Command.projectRoot().resolve("mpj");

    @Test
    void everyCallWorksAcrossNodes() {
        everyCallWorks(5, 2);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "5, 1"})
    @Tag("slow")
    void everyCallWorks(int ranks, int nodes) {
        assertThat(mpj("-n", ranks, "--set", "num-cliques=" + nodes, "checks.EveryCall", "own")
                        .lines())
                .hasSize(ranks)
                .containsOnly("passed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Hello | 4 | 4 ranks of 4 greeted World
            Pi | 5 | 3.14159265
            Ring | 5 | token 30
            MatrixProduct | 4 | trace 2835
            OddEvenSort | 4 | sorted true, sum 4950
            Students | 3 | Ada 90, Bo 75, Cy 60
            WordCounts | 3 | {be=2, not=1, or=1, to=2}
            MasterWorker | 4 | 1229 primes
            Cannon | 4 | [[19, 22], [43, 50]]
            ShortestPaths | 3 | [0, 7, 9, 20, 20, 11]
            """)
    @Tag("slow")
    void programsAsCoursesWriteThemGiveTheRightAnswers(String program, int ranks, String answer) {
        assertThat(mpj("-n", ranks, "courses." + program, "World").lines()).containsExactly(answer);
    }

    @Test
    @Tag("slow")
    void aSourceFileInTheOtherDialectGetsOneLine() {
        Path pi = MODULE.resolve("src/test/java/courses/Pi.java");
        assertThat(run("-n", 2, "--mpi", "mpj", pi).assertSuccess().lines()).containsExactly("3.14159265");
        assertThat(run("-n", 2, pi).assertStatus(2).err()).hasLineCount(1).endsWith("run it with --mpi mpj\n");
        assertThat(run("-n", 2, "--mpi", "mpj", Command.projectRoot().resolve("examples/MpiOverhead.java"))
                        .assertStatus(2)
                        .err())
                .hasLineCount(1)
                .endsWith("run it with --mpi openmpi\n");
    }

    @Test
    void aClassInTheOtherDialectIsToldSoInTheLastLine() {
        assertThat(run("-n", 2, "--max-restarts", 1, "-cp", MODULE.resolve("target/test-classes"), "courses.Pi")
                        .assertStatus(1)
                        .err())
                .containsOnlyOnce("--mpi")
                .endsWith("run it with --mpi mpj\n");
    }

    private static Result mpj(Object... words) {
        List<Object> all = new ArrayList<>(List.of(
                "--mpi",
                "mpj",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                MODULE.resolve("target/test-classes")));
        all.addAll(List.of(words));
        return run(all.toArray()).assertSuccess();
    }

    /** The module's classes are where this build has put those of the other dialect. */
    private static Result run(Object... words) {
        Path own = Path.of(mpi.MPI
                .class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath());
        Path classes =
                MODULE.resolve("target").resolve(own.getFileName().toString().replace("muster-mpi", "muster-mpj"));
        return Command.muster("run")
                .property("io.muster.mpjPath", classes)
                .with(words)
                .run();
    }
}
