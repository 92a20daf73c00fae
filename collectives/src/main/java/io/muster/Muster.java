package io.muster;

import io.muster.internal.bootstrap.Join;
import io.muster.internal.bootstrap.JoinRequest;
import io.muster.internal.bootstrap.Launch;
import io.muster.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives a program its first {@link Communicator}, in place of {@code MPI_Init} and {@code MPI_COMM_WORLD}.
 *
 * <p>A <em>join</em> is one such communicator with all that are derived from it. A JVM may have several joins, which
 * are independent.
 */
public final class Muster {
    private Muster() {}

    /**
     * Joins the job that {@code muster run}, srun, mpiexec, mpirun or torchrun started. Without a launcher, the
     * communicator has one rank.
     */
    public static Communicator join() {
        return world().join();
    }

    /**
     * Describes the group that {@link #join} would join, so that settings can be added first. If the ranks join more
     * than once, their joins are matched by {@linkplain Group#name name}, and those of one name by their order.
     */
    public static Group world() {
        Launch launch = Launch.of(System.getenv());
        return new Group(launch::nextGroupName, true).rank(launch.rank()).size(launch.size());
    }

    /** Describes a group of processes or threads that have no launcher. Each must give its rank and the size. */
    public static Group group(String name) {
        Objects.requireNonNull(name, "name");
        return new Group(own -> own.isEmpty() ? name : name + "_" + own, false);
    }

    /** One rank's description of a group, from which it joins. */
    public static final class Group {
        private final UnaryOperator<String> groupNameOf;
        private final boolean launched;
        private final Map<String, String> settings = new LinkedHashMap<>();
        private @Nullable Integer rank;
        private @Nullable Integer size;
        private byte @Nullable [] secret;
        private String name = "";
        private BooleanSupplier cancelled = () -> false;

        private Group(UnaryOperator<String> groupNameOf, boolean launched) {
            this.groupNameOf = groupNameOf;
            this.launched = launched;
        }

        /**
         * Names this join. It is then matched with the other ranks' joins of that name, in whatever order they come.
         */
        public Group name(String name) {
            if (name.isEmpty()) {
                throw new IllegalArgumentException("the name of a join is empty. Give it a word, such as io.");
            }
            this.name = name;
            return this;
        }

        /** This member's number, from 0. */
        public Group rank(int rank) {
            this.rank = rank;
            return this;
        }

        /** The number of members. */
        public Group size(int size) {
            this.size = size;
            return this;
        }

        /** The directory of the group's shared-memory files. It should be a tmpfs; the default is {@code /dev/shm}. */
        public Group directory(Path directory) {
            return set(Settings.DIRECTORY.name(), directory.toString());
        }

        /** For a group on several machines: the {@code host:port} at which rank 0 listens for the others. */
        public Group rendezvous(String address) {
            return set(Settings.RENDEZVOUS.name(), address);
        }

        /** For a group on several machines: random bytes, the same on all members, that authenticate connections. */
        public Group secret(byte[] secret) {
            this.secret = secret.clone();
            return this;
        }

        /** How long to wait for the other members; a minute unless set. */
        public Group joinTimeout(Duration limit) {
            return set(Settings.JOIN_TIMEOUT.name(), limit.toMillis() + "ms");
        }

        /** Polls the condition during every long wait, the join's included, and fails the group once it is true. */
        public Group cancelWhen(BooleanSupplier condition) {
            cancelled = Objects.requireNonNull(condition, "condition");
            return this;
        }

        /**
         * Gives a setting a value, which wins over its system property and environment variable.
         *
         * @throws IllegalArgumentException if there is no such setting, or it cannot take the value
         */
        public Group set(String name, String value) {
            Settings.check(name, value);
            settings.put(name.strip().toLowerCase(Locale.ROOT), value);
            return this;
        }

        /**
         * Waits until all members have joined, and returns this one's communicator.
         *
         * @throws CollectiveTimeoutException if some have not come by the {@linkplain #joinTimeout deadline}
         * @throws MusterException if the members disagree, or the JVM or the machine lacks what they need
         */
        public Communicator join() {
            if (rank == null || size == null) {
                throw new IllegalArgumentException(
                        "a group needs this member's rank and its size. Call rank and size.");
            }
            JoinRequest request = new JoinRequest(
                    groupNameOf.apply(name), rank, size, Map.copyOf(settings), secret, cancelled, launched);
            try {
                return Communicator.joined(Join.join(request), request);
            } catch (RuntimeException e) {
                throw Exceptions.translate(e, rank);
            }
        }
    }
}
