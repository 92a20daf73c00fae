package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.stream.Stream;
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
}
