package io.muster.tests.guest;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/** A program that embeds Muster in the way that its argument names, and prints what came of it. */
public final class Guest {
    private Guest() {}

    public static void main(String[] args) throws Exception {
        try {
            switch (args[0]) {
                case "sum" -> System.out.println(sum("auto") + " " + sum("tcp"));
                case "many-joins" -> System.out.println(mebibytesKeptByJoins());
                case "unload" -> System.out.println(isUnloaded(usePlugin()));
                case "no-descriptors" -> joinWithoutDescriptors();
                default -> throw new IllegalArgumentException(args[0]);
            }
        } catch (MusterException e) {
            System.out.println(e.getMessage());
        }
    }

    /** Two threads are the ranks. */
    public static long sum(String transport) throws Exception {
        FutureTask<Long> other = new FutureTask<>(() -> sum(1, transport));
        Thread thread = new Thread(other);
        thread.start();
        long sum = sum(0, transport);
        thread.join();
        return other.get() == sum ? sum : -1;
    }

    private static long sum(int rank, String transport) {
        try (Communicator group = Muster.group(name() + transport)
                .rank(rank)
                .size(2)
                .set("transport", transport)
                .join()) {
            Span values = group.allocateShared(Type.LONG, 1 << 18);
            values.setLong(7, rank + 1);
            group.allreduce(values, values, Op.SUM);
            group.async().barrier().toCompletableFuture().join();
            return values.getLong(7);
        }
    }

    /** Buffers keep each join from being collected, and are used after its close. */
    private static long mebibytesKeptByJoins() throws IOException {
        List<ByteBuffer> buffers = new ArrayList<>();
        long before = addressKibibytes();
        for (int join = 0; join < 2500; join++) {
            try (Communicator group = Muster.group(name()).rank(0).size(1).join()) {
                buffers.add(group.allocateShared(Type.BYTE, 100_000).asByteBuffer());
            }
        }
        buffers.forEach(buffer -> buffer.put(99_999, (byte) 1));
        return (addressKibibytes() - before) >> 10;
    }

    private static long addressKibibytes() throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmSize:\\s*(\\d+).*", "$1"));
    }

    private static WeakReference<ClassLoader> usePlugin() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (String transport : List.of("auto", "tcp")) {
                loader.loadClass(Guest.class.getName())
                        .getMethod("sum", String.class)
                        .invoke(null, transport);
            }
            return new WeakReference<>(loader);
        }
    }

    private static boolean isUnloaded(WeakReference<ClassLoader> loader) throws InterruptedException {
        for (int tries = 0; tries < 200 && loader.get() != null; tries++) {
            System.gc();
            Thread.sleep(50);
        }
        return loader.get() == null;
    }

    private static void joinWithoutDescriptors() throws IOException {
        // This loads the classes, those of a failure too, while their files can still be opened.
        Muster.group(name()).rank(0).size(1).join().close();
        try {
            Muster.group(name()).rank(0).size(1).directory(Path.of("/missing")).join();
        } catch (MusterException expected) {
            System.out.println("loaded");
        }
        List<FileInputStream> open = new ArrayList<>();
        try {
            while (true) open.add(new FileInputStream("/dev/null"));
        } catch (IOException full) {
            Muster.group(name()).rank(0).size(1).join().close();
        } finally {
            for (FileInputStream file : open) file.close();
        }
    }

    private static String name() {
        return "guest-" + ProcessHandle.current().pid();
    }
}
