package io.muster.internal.launcher.program;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a source program in memory, so that a job compiles once and other hosts need no copy of its files. */
final class SourceCompiler {
    private static final List<String> OPTIONS_SHARED_WITH_JVM =
            List.of("--add-modules=", "--add-exports=", "--module-path=", "--limit-modules=", "--enable-preview");

    record Result(String mainClass, byte[] jar) {}

    private SourceCompiler() {}

    static Result compile(Path file, List<String> classPath, List<String> jvmOptions, Dialect dialect)
            throws IOException {
        try {
            return compile(file, options(dialect, classPath, jvmOptions));
        } catch (IllegalArgumentException refusal) {
            try {
                compile(file, options(dialect.other(), classPath, jvmOptions));
            } catch (IllegalArgumentException inEitherDialect) {
                throw refusal;
            }
            throw new IllegalArgumentException(file + " " + dialect.other().advice(), refusal);
        }
    }

    private static Result compile(Path file, List<String> options) throws IOException {
        SourceFile source = new SourceFile(file, "");
        source.getCharContent(false);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new IllegalArgumentException("running " + file + " needs a JDK, but " + Jvm.executable()
                    + " has no compiler; set JAVA_HOME to a JDK");
        }
        StringWriter messages = new StringWriter();
        MainFinder finder = new MainFinder(source);
        try (JavaFileManager standard = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            // Alone at first, so that a neighbour such as List.java cannot hide a class that the file imports.
            ClassFiles classes = new ClassFiles(standard);
            if (!call(compiler.getTask(Writer.nullWriter(), classes, null, options, null, List.of(source)), finder)) {
                classes = new ClassFiles(new SourceTree(standard, file, finder.packageName));
                if (!call(compiler.getTask(messages, classes, null, options, null, List.of(source)), finder)) {
                    throw new IllegalArgumentException(
                            file + " does not compile:\n" + messages.toString().stripTrailing());
                }
            }
            if (finder.mainClass == null) throw new IllegalArgumentException(file + " has no class with a main method");
            return new Result(finder.mainClass, classes.toJar());
        }
    }

    private static boolean call(JavaCompiler.CompilationTask task, MainFinder finder) {
        ((JavacTask) task).addTaskListener(finder);
        try {
            return task.call();
        } catch (RuntimeException e) {
            throw e.getCause() instanceof IllegalArgumentException unreadable ? unreadable : e;
        }
    }

    private static List<String> options(Dialect dialect, List<String> classPath, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-sourcepath", "", "-classpath"));
        options.add(Jvm.classPath(Stream.concat(dialect.classPath().stream(), classPath.stream())
                .flatMap(entry -> expand(entry).stream())
                .toList()));
        for (String option : jvmOptions) {
            if (OPTIONS_SHARED_WITH_JVM.stream().anyMatch(option::startsWith)) options.add(option);
        }
        if (options.contains("--enable-preview")) {
            options.addAll(List.of("--source", String.valueOf(Runtime.version().feature())));
        }
        return options;
    }

    /** The compiler's API, unlike its command, does not expand {@code directory/*}. */
    private static List<String> expand(String entry) {
        if (!entry.equals("*") && !entry.endsWith("/*")) return List.of(entry);
        File directory = new File(entry.substring(0, entry.length() - 1) + ".");
        File[] jars = directory.listFiles((parent, name) -> name.endsWith(".jar") || name.endsWith(".JAR"));
        return jars == null
                ? List.of()
                : List.of(jars).stream().map(File::getPath).toList();
    }

    /** Of the top-level classes with a main method, picks the one named after the file, or else the first. */
    private static final class MainFinder implements TaskListener {
        private final SourceFile source;
        private @Nullable String mainClass;
        private String packageName = "";

        MainFinder(SourceFile source) {
            this.source = source;
        }

        @Override
        public void finished(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.PARSE && isOfMainFile(event)) {
                packageName = Objects.toString(event.getCompilationUnit().getPackageName(), "");
            }
        }

        private boolean isOfMainFile(TaskEvent event) {
            return event.getSourceFile().toUri().equals(source.toUri());
        }

        @Override
        public void started(TaskEvent event) {
            TypeElement type = event.getTypeElement();
            if (event.getKind() != TaskEvent.Kind.ANALYZE || type == null || !isOfMainFile(event)) return;
            boolean hasMain = ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                    .anyMatch(method -> method.getSimpleName().contentEquals("main"));
            if (hasMain && (mainClass == null || source.isNamedAfter(type))) {
                mainClass = type.getQualifiedName().toString();
            }
        }
    }

    private static final class ClassFiles extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, ByteArrayOutputStream> byEntryName = new LinkedHashMap<>();

        ClassFiles(JavaFileManager standard) {
            super(standard);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, @Nullable FileObject sibling) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byEntryName.put(className.replace('.', '/') + kind.extension, bytes);
            return new SimpleJavaFileObject(URI.create("memory:/" + byEntryName.size()), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return bytes;
                }
            };
        }

        byte[] toJar() throws IOException {
            ByteArrayOutputStream jar = new ByteArrayOutputStream();
            try (ZipOutputStream zip = new ZipOutputStream(jar)) {
                for (Map.Entry<String, ByteArrayOutputStream> entry : byEntryName.entrySet()) {
                    zip.putNextEntry(new ZipEntry(entry.getKey()));
                    entry.getValue().writeTo(zip);
                }
            }
            return jar.toByteArray();
        }
    }
}
