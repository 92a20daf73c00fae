package io.muster.tests.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.internal.launcher.program.Jvm;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Programs in a JVM that has only the flags that the collectives need. */
class EmbeddingTest {
    @Test
    void recordsNeedNoFlagAndPrintNothing() {
        Result result = run(Records.class, classPathWithout("no such jar")).assertSuccess();

        assertThat(result.lines()).containsExactly("7 size 1.5");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void batchesNeedNoChronicle() {
        Result result = run(Batches.class, classPathWithout("chronicle|slf4j")).assertSuccess();

        assertThat(result.lines()).containsExactly("100", "3");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void anOldAgronaIsNamedBesideTheOneThatIsNeeded() {
        String old =
                Command.projectRoot().resolve("tests/target/old/agrona.jar").toString();

        assertThat(run(Batches.class, old + File.pathSeparator + classPathWithout("agrona"))
                        .assertStatus(1)
                        .err())
                .contains("MusterException", "needs Agrona 2.0.0 or later", "version 1.21.2", "old/agrona.jar");
    }

    private static Result run(Class<?> program, String classPath) {
        return Command.of(
                        Jvm.executable(),
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        program.getName())
                .run();
    }

    private static String classPathWithout(String names) {
        return Arrays.stream(Jvm.classPath(List.of()).split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches("(" + names + ").*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    static final class Records {
        public static void main(String[] args) {
            try (Communicator world = Muster.join();
                    Shuffle shuffle = Shuffle.open(
                            world,
                            1 << 20,
                            (source, record) -> System.out.println(record.readLong() + " "
                                    + record.readUtf8().replace("größe", "size") + " " + record.parseDouble()))) {
                shuffle.begin(0, 100).writeLong(7).writeUtf8("größe").append(1.5);
                shuffle.commit();
                shuffle.finish();
            }
        }
    }

    static final class Batches {
        public static void main(String[] args) {
            try (Communicator world = Muster.join();
                    Shuffle shuffle = Shuffle.builder(world).open()) {
                try (ShuffleWriter out = shuffle.writer()) {
                    out.reserve(0, 100);
                    out.commit();
                    out.write(0, new byte[3], 0, 3);
                }
                shuffle.endWrites();
                for (Batch batch = shuffle.take(); batch != null; batch = shuffle.take()) {
                    System.out.println(batch.data().bytes());
                    batch.close();
                }
            }
        }
    }
}
