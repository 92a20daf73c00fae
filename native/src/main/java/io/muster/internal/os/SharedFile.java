package io.muster.internal.os;

import java.nio.file.Path;
import java.util.Optional;

/**
 * An owner-only regular file that processes map and lock.
 *
 * <p>Its locks belong to this open file description, not to the process: threads can stand for ranks, and the kernel
 * drops the locks at death but keeps them through a pause. Methods are synchronized so that a close from another
 * thread cannot hand the descriptor's number to a different file in mid-call.
 */
public final class SharedFile implements AutoCloseable {
    private static final int O_RDWR = 0x2;
    private static final int O_CREAT = 0x40;
    private static final int O_NONBLOCK = 0x800;
    private static final int O_NOFOLLOW = Libc.ARM ? 0x8000 : 0x20000;
    private static final int O_CLOEXEC = 0x80000;
    private static final int OWNER_ONLY = 0b110_000_000;
    private static final int GROUP_AND_OTHERS = 0b000_111_111;
    private static final int PUNCH_HOLE_KEEP_SIZE = 0x3;

    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final short F_WRLCK = 1;
    private static final short F_UNLCK = 2;
    private static final int FLOCK_START = 8;
    private static final int FLOCK_LENGTH = 16;
    private static final int FLOCK_BYTES = 32;

    // statx has one layout on every architecture, which stat has not.
    private static final int SYS_STATX = Libc.ARM ? 291 : 332;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int STATX_BASIC_STATS = 0x7ff;
    private static final int STATX_LINKS = 16;
    private static final int STATX_OWNER = 20;
    private static final int STATX_MODE = 28;
    private static final int STATX_SIZE = 40;
    private static final int STATX_BYTES = 256;
    private static final int S_IFMT = 0xf000;
    private static final int S_IFREG = 0x8000;

    private static final String NO_STATX =
            "Muster needs statx: use Linux 4.11 or later, and allow that call in the container's seccomp profile.";
    private static final String OTHER_DIRECTORY = "Name a directory on a tmpfs with the setting directory.";

    private final Path path;

    /** Room for a call's structure, then an empty C string. */
    private final NativeBlock argument = new NativeBlock(STATX_BYTES + 1);

    private int fd;

    private SharedFile(Path path, int fd) {
        this.path = path;
        this.fd = fd;
    }

    /** Opens the file, making it if need be. */
    public static SharedFile create(Path path) {
        return open(path, O_CREAT)
                .orElseThrow(() -> new OsException("cannot create " + path + ": its directory does not exist."
                        + " Make it, or name another with the setting directory."));
    }

    /** Opens the file if there is one. */
    public static Optional<SharedFile> open(Path path) {
        return open(path, 0);
    }

    private static Optional<SharedFile> open(Path path, int flags) {
        long name = Libc.newString(path.toString());
        int fd = Libc.open(name, flags | O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, OWNER_ONLY);
        Memory.free(name);
        if (fd < 0) {
            int errno = Libc.errno();
            if (errno == Libc.ENOENT) {
                return Optional.empty();
            }
            throw switch (errno) {
                case Libc.EMFILE -> OsException.of("open " + path, errno, "Close some files, or raise ulimit -n.");
                case Libc.ENFILE -> OsException.of("open " + path, errno, "Close some files, or raise fs.file-max.");
                case Libc.EROFS, Libc.ENOSPC -> OsException.of("open " + path, errno, OTHER_DIRECTORY);
                case Libc.ELOOP -> refusal(path, "It is a symbolic link");
                default -> refusal(path, Libc.describe(errno));
            };
        }
        SharedFile file = new SharedFile(path, fd);
        try {
            if (!file.isPrivateRegularFile()) {
                throw refusal(path, "It is not a regular file that this user alone can use");
            }
            return Optional.of(file);
        } catch (OsException e) {
            file.close();
            throw e;
        }
    }

    private static OsException refusal(Path path, String cause) {
        return new OsException("cannot use " + path + ": " + cause
                + ". Remove it, or choose another group name or another value of the setting directory.");
    }

    public static int pageBytes() {
        return Libc.PAGE_BYTES;
    }

    public static int userId() {
        return Libc.geteuid();
    }

    public Path path() {
        return path;
    }

    public synchronized long size() {
        return Memory.getLong(stat() + STATX_SIZE);
    }

    /** Whether the file still has its name. */
    public synchronized boolean isLinked() {
        return Memory.getInt(stat() + STATX_LINKS) > 0;
    }

    public synchronized void resize(long bytes) {
        if (Libc.ftruncate(fd, bytes) != 0) {
            int errno = Libc.errno();
            throw OsException.of(
                    "give " + path + " a size of " + bytes + " bytes",
                    errno,
                    errno == Libc.EFBIG ? "Raise ulimit -f, or lower the setting shared-heap." : OTHER_DIRECTORY);
        }
    }

    /** Backs a range with pages now, since touching one that a full file system cannot supply raises SIGBUS. */
    public synchronized void reserve(long offset, long bytes) {
        while (Libc.fallocate(fd, 0, offset, bytes) != 0) {
            int errno = Libc.errno();
            if (errno == Libc.ENOSPC) {
                Path directory = path.toAbsolutePath().resolveSibling("");
                throw new OsException(directory + " is full: " + bytes + " bytes are needed for " + path + " and "
                        + directory.toFile().getUsableSpace() + " are free. Free some space, enlarge it (in Docker,"
                        + " --shm-size), or name another with the setting directory.");
            }
            if (errno != Libc.EINTR) {
                boolean missing = errno == Libc.EOPNOTSUPP || errno == Libc.ENOSYS;
                throw OsException.of(
                        "reserve " + bytes + " bytes of " + path,
                        errno,
                        missing ? "Its file system lacks fallocate. " + OTHER_DIRECTORY : "");
            }
        }
    }

    /** Gives a range's pages back, after which it reads as zeros; false if the file system cannot. */
    public synchronized boolean release(long offset, long bytes) {
        return Libc.fallocate(fd, PUNCH_HOLE_KEEP_SIZE, offset, bytes) == 0;
    }

    public synchronized Mapping map(long bytes) {
        return new Mapping(fd, bytes, path);
    }

    /** Locks one byte, unless another description holds it. */
    public synchronized boolean tryLock(long position) {
        if (lockCall(F_OFD_SETLK, F_WRLCK, position, 1)) {
            return true;
        }
        if (Libc.errno() != Libc.EAGAIN && Libc.errno() != Libc.EACCES) {
            throw OsException.ofLastCall("lock " + path);
        }
        return false;
    }

    public synchronized void unlock(long position) {
        lockCall(F_OFD_SETLK, F_UNLCK, position, 1);
    }

    /** Whether another description holds any of these bytes (all that follow, for a count of 0). In doubt, true. */
    public synchronized boolean isLocked(long position, long count) {
        return !lockCall(F_OFD_GETLK, F_WRLCK, position, count) || Memory.getShort(null, argument.address()) != F_UNLCK;
    }

    /** Removes the name, if it is still this file's. */
    public synchronized void unlink() {
        if (fd >= 0 && isLinked()) {
            long name = Libc.newString(path.toString());
            Libc.unlink(name);
            Memory.free(name);
        }
    }

    @Override
    public synchronized void close() {
        if (fd >= 0) {
            // A mapping would keep the description, and so the locks, alive.
            lockCall(F_OFD_SETLK, F_UNLCK, 0, 0);
            Libc.close(fd);
            fd = -1;
        }
    }

    private synchronized boolean isPrivateRegularFile() {
        long stat = stat();
        int mode = Memory.getShort(null, stat + STATX_MODE);
        return (mode & S_IFMT) == S_IFREG
                && (mode & GROUP_AND_OTHERS) == 0
                && Memory.getInt(stat + STATX_OWNER) == userId();
    }

    private long stat() {
        long stat = argument.address();
        if (Libc.syscall(SYS_STATX, fd, stat + STATX_BYTES, AT_EMPTY_PATH, STATX_BASIC_STATS, stat, 0) != 0) {
            int errno = Libc.errno();
            throw OsException.of("examine " + path, errno, errno == Libc.ENOSYS || errno == Libc.EPERM ? NO_STATX : "");
        }
        return stat;
    }

    private boolean lockCall(int command, short type, long position, long count) {
        long flock = argument.address();
        Memory.zero(null, flock, FLOCK_BYTES);
        Memory.putShort(null, flock, type);
        Memory.putLong(flock + FLOCK_START, position);
        Memory.putLong(flock + FLOCK_LENGTH, count);
        return Libc.fcntl(fd, command, flock) == 0;
    }
}
