package io.muster.internal.launcher.program;

import io.muster.internal.launcher.text.TextFile;
import java.nio.file.Path;
import javax.lang.model.element.TypeElement;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/** A source file, read when the compiler first asks for its text. */
final class SourceFile extends SimpleJavaFileObject {
    private static final int LIMIT_MEBIBYTES = 64;

    private final Path file;
    private final String packageName;
    private @Nullable String text;

    /** The package is the one in which the compiler looked for the file, if it did. */
    SourceFile(Path file, String packageName) {
        super(file.toUri(), Kind.SOURCE);
        this.file = file;
        this.packageName = packageName;
    }

    @Override
    public String getName() {
        return file.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        if (text == null) text = TextFile.read(file, LIMIT_MEBIBYTES);
        int unreadable = text.indexOf(TextFile.UNREADABLE);
        if (unreadable >= 0) {
            long line = text.substring(0, unreadable + 1).lines().count();
            throw new IllegalArgumentException(file + ":" + line + ": not valid UTF-8; save the file as UTF-8");
        }
        return text;
    }

    /** As with {@code java File.java}, a public class need not be named after its file. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind wanted) {
        return wanted == Kind.SOURCE && !simpleName.endsWith("-info");
    }

    boolean isNamedAfter(TypeElement type) {
        return file.endsWith(type.getSimpleName() + ".java");
    }

    String binaryName() {
        String name = file.getFileName().toString().replaceFirst("\\.java$", "");
        return packageName.isEmpty() ? name : packageName + "." + name;
    }
}
