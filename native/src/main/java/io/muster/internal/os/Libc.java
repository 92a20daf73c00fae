package io.muster.internal.os;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/** The C library, by JNA's direct mapping: about a microsecond a call, and no allocation. */
final class Libc {
    static final boolean ARM = Platform.isARM();

    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int ENOSPC = 28;
    static final int ELOOP = 40;

    static {
        if (!Platform.isLinux() || !Platform.is64Bit() || !(ARM || Platform.isIntel())) {
            throw new OsException("Muster runs on Linux on x86-64 and aarch64, but this is "
                    + System.getProperty("os.name") + " on " + Platform.ARCH + ".");
        }
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    static final int PAGE_BYTES = getpagesize();

    private Libc() {}

    static int errno() {
        return Native.getLastError();
    }

    static native String strerror(int errno);

    static native int getpagesize();

    static native int geteuid();

    static native int sched_getcpu();

    static native int open(String path, int flags, int mode);

    static native int close(int fd);

    static native int unlink(String path);

    static native int ftruncate(int fd, long length);

    static native int fallocate(int fd, int mode, long offset, long length);

    static native int fcntl(int fd, int command, long argument);

    static native long mmap(long address, long length, int protection, int flags, int fd, long offset);

    static native int munmap(long address, long length);

    static native int mprotect(long address, long length, int protection);

    static native int madvise(long address, long length, int advice);

    static native long calloc(long count, long size);

    static native void free(long address);

    static native int sched_getaffinity(int thread, long maskBytes, long[] mask);

    static native int sched_setaffinity(int thread, long maskBytes, long[] mask);

    static native long syscall(long number, long first, long second, long third, long fourth, long fifth);
}
