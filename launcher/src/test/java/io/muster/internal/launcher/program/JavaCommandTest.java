package io.muster.internal.launcher.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaCommandTest {
    private static final String MAIN = " { public static void main(String[] args) {} }\n";

    @TempDir
    Path directory;

    private static Program parse(Object... words) throws IOException {
        JavaCommand command = new JavaCommand();
        for (Object word : words) assertThat(command.accept(word.toString())).isTrue();
        return command.toProgram(Dialect.OPENMPI);
    }

    private Path source(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Path jar(String name, String... attributes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        for (int i = 0; i < attributes.length; i += 2) {
            manifest.getMainAttributes().putValue(attributes[i], attributes[i + 1]);
        }
        new JarOutputStream(Files.newOutputStream(directory.resolve(name)), manifest).close();
        return directory.resolve(name);
    }

    @Test
    void separatesOptionsClassPathProgramAndArguments() throws IOException {
        Program program = parse("-Xmx1g", "--add-opens", "a/b=C", "--class-path=x:y", "-p", "m", "a.B", "-ea", "-jar");
        assertThat(program.jvmOptions()).containsExactly("-Xmx1g", "--add-opens=a/b=C", "--module-path=m");
        assertThat(program.classPath()).containsExactly("x", "y");
        assertThat(program.mainClass()).isEqualTo("a.B");
        assertThat(program.arguments()).containsExactly("-ea", "-jar");
    }

    @Test
    void leavesOtherOptionsAlone() {
        assertThat(new JavaCommand().accept("--tag-ouput")).isFalse();
    }

    @Test
    void readsTheManifestOfAJar() throws IOException {
        Program program = parse("-jar", jar("a.jar", "Main-Class", "a.B", "Add-Opens", "java.base/java.nio"), "x");
        assertThat(program.mainClass()).isEqualTo("a.B");
        assertThat(program.jvmOptions()).containsExactly("--add-opens=java.base/java.nio=ALL-UNNAMED");
        assertThat(program.arguments()).containsExactly("x");
    }

    @Test
    void findsTheMainClassOfASourceFile() throws IOException {
        assertThat(parse(source("B.java", "package p; class A" + MAIN + "class B" + MAIN))
                        .mainClass())
                .isEqualTo("p.B");
        assertThat(parse(source("my-job.java", "class Part {} public class A" + MAIN + "class B" + MAIN))
                        .mainClass())
                .isEqualTo("A");
    }

    @Test
    void compilesAgainstEveryJarOfAWildcard() throws IOException {
        Program library = parse(source("Library.java", "package p; public class Library" + MAIN));
        Files.write(directory.resolve("library.jar"), library.compiled());
        Path user = source("User.java", "class User extends p.Library" + MAIN);
        assertThat(parse("-cp", directory + "/*", user).compiled()).isNotEmpty();
    }

    @Test
    void saysWhatIsWrongWithAProgram() throws IOException {
        assertRefused("name a program", "-ea");
        assertRefused("-cp needs a value", "-cp");
        assertRefused("write: -jar a.jar", "a.jar");
        assertRefused("no such file", "-jar", directory.resolve("absent.jar"));
        assertRefused("no such file", directory.resolve("Absent.java"));
        assertRefused("no Main-Class", "-jar", jar("plain.jar"));
        assertRefused("as a jar", "-jar", source("text.jar", "text"));
        assertRefused("no class with a main method", source("A.java", "class A {}"));
        assertRefused("A.java:2: error: cannot find symbol", source("A.java", "class A {\n  Absent a;\n}"));
        assertRefused("A.java:2: not valid UTF-8", Files.writeString(directory.resolve("A.java"), "\n//é", ISO_8859_1));
    }

    private static void assertRefused(String message, Object... words) {
        assertThatIllegalArgumentException().isThrownBy(() -> parse(words)).withMessageContaining(message);
    }
}
