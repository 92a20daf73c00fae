package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.internal.launcher.program.Jvm;
import io.muster.tests.support.Command;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** HotSpot ignores a command that matches nothing, so a renamed method would go unnoticed. */
class CompileCommandsTest {
    static Stream<String> methods() throws IOException {
        return Files.readAllLines(Command.projectRoot().resolve("launcher/src/main/lib/compile-commands")).stream()
                .filter(line -> line.contains("::"))
                .map(line -> line.substring(line.indexOf(' ') + 1));
    }

    @ParameterizedTest
    @MethodSource("methods")
    void eachNamesAMethod(String method) throws ClassNotFoundException {
        String[] parts = method.split("::");
        Class<?> type = Class.forName(parts[0], false, getClass().getClassLoader());
        assertThat(type.getDeclaredMethods()).extracting(Method::getName).contains(parts[1]);
    }

    @Test
    void eachPatternForCrowdingMatchesAClassOrAPackage() {
        assertThat(Jvm.optionsForCrowding(2, 2)).isEmpty();
        assertThat(Jvm.optionsForCrowding(3, 2))
                .filteredOn(option -> option.contains("::"))
                .isNotEmpty()
                .extracting(option -> option.split(",|::")[1].replace('.', '/').replace("*", "package-info"))
                .allSatisfy(name -> assertThat(Muster.class.getResource("/" + name + ".class"))
                        .isNotNull());
    }

    @Test
    void crowdedRanksLeaveTheControlClassesToTheQuickCompiler() {
        List<String> lines = Command.muster(
                        "run", "-n", 2, "-Xbatch", "-XX:+PrintCompilation", Barriers.class.getName())
                .env("JAVA_TOOL_OPTIONS", "-XX:ActiveProcessorCount=1")
                .run()
                .assertSuccess()
                .lines();

        assertThat(lines)
                .anyMatch(line -> line.matches(".* 1 +io.muster.internal.call.Dispatcher::start .*"))
                .noneMatch(line -> line.contains("CompileCommand"));
    }

    public static final class Barriers {
        public static void main(String[] arguments) {
            try (Communicator world = Muster.join()) {
                for (int call = 0; call < 20_000; call++) world.barrier();
            }
        }
    }
}
