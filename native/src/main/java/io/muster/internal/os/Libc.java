package io.muster.internal.os;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;

/** The C library, by JNA's direct mapping: about a microsecond a call, and no allocation. */
final class Libc {
    static final boolean ARM = Platform.isARM();

    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int ENFILE = 23;
    static final int EMFILE = 24;
    static final int EFBIG = 27;
    static final int ENOSPC = 28;
    static final int EROFS = 30;
    static final int ENOSYS = 38;
    static final int ELOOP = 40;
    static final int EOPNOTSUPP = 95;

    static final int AT_EXECFN = 31;

    static {
        NativeMethods.load().bindAll(Libc.class);
    }

    static final int PAGE_BYTES = getpagesize();

    private Libc() {}

    static int errno() {
        return Native.getLastError();
    }

    static String describe(int errno) {
        return new Pointer(strerror(errno)).getString(0);
    }

    /** A copy as a C string, which the caller must {@link Memory#free}. */
    static long newString(String text) {
        byte[] bytes = Native.toByteArray(text);
        long copy = Memory.allocate(bytes.length);
        Memory.copy(bytes, Memory.arrayStart(byte[].class), null, copy, bytes.length);
        return copy;
    }

    private static native long strerror(int errno);

    static native long getauxval(long type);

    static native int getrlimit(int resource, long limits);

    static native int getpagesize();

    static native int getpid();

    static native int kill(int process, int signal);

    static native int geteuid();

    static native int sched_getcpu();

    static native int open(long path, int flags, int mode);

    static native int close(int fd);

    static native int unlink(long path);

    static native int ftruncate(int fd, long length);

    static native int fallocate(int fd, int mode, long offset, long length);

    static native int fcntl(int fd, int command, long argument);

    static native long mmap(long address, long length, int protection, int flags, int fd, long offset);

    static native long mremap(long address, long length, long newLength, int flags, long newAddress);

    static native int munmap(long address, long length);

    static native int mprotect(long address, long length, int protection);

    static native int madvise(long address, long length, int advice);

    static native long calloc(long count, long size);

    static native void free(long address);

    static native int sched_getaffinity(int thread, long maskBytes, long mask);

    static native int sched_setaffinity(int thread, long maskBytes, long mask);

    static native long syscall(long number, long first, long second, long third, long fourth, long fifth, long sixth);
}
