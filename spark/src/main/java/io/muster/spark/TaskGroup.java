package io.muster.spark;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.BarrierTaskInfo;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/** The one join of a barrier task, which lasts until the task ends. A task that has one joins by then. */
final class TaskGroup implements TaskCompletionListener, TaskFailureListener {
    /** A local property. When true, tasks meet over TCP even if Spark places them all on one host. */
    static final String RENDEZVOUS = "spark.muster.rendezvous";

    static final int NO_RDD = -1;

    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Map<Long, TaskGroup> BY_TASK = new ConcurrentHashMap<>();

    private final BarrierTaskContext context;
    private @Nullable Communicator world;
    private @Nullable Repartition<?, ?> streaming;
    private @Nullable Throwable failure;

    private TaskGroup(BarrierTaskContext context) {
        this.context = context;
    }

    static TaskGroup ofThisTask() {
        if (!(TaskContext.get() instanceof BarrierTaskContext task)) {
            throw new IllegalStateException("Muster needs all tasks to run at once, and this is not a barrier task."
                    + " Use SparkMuster.mapPartitions, or rdd.barrier().");
        }
        TaskGroup group = BY_TASK.get(task.taskAttemptId());
        if (group == null) {
            group = new TaskGroup(task);
            BY_TASK.put(task.taskAttemptId(), group);
            task.addTaskCompletionListener(group);
            task.addTaskFailureListener(group);
        }
        return group;
    }

    /**
     * The tasks' communicator. An earlier repartition of this stage is run to its end first, into memory: a task that
     * waited in a new call would not serve the others that are still in that one.
     *
     * @param inputRdd the id of the RDD that the caller maps, or {@link #NO_RDD}
     */
    Communicator world(int inputRdd) {
        if (world == null) {
            world = join(context);
            checkAllBeginAt(world, inputRdd);
        }
        if (streaming != null) {
            streaming.runToEnd(true);
            streaming = null;
        }
        return world;
    }

    void stream(Repartition<?, ?> repartition) {
        streaming = repartition;
    }

    @Override
    public void onTaskFailure(TaskContext task, Throwable error) {
        failure = error;
    }

    @Override
    public void onTaskCompletion(TaskContext task) {
        BY_TASK.remove(task.taskAttemptId());
        boolean failed = task.isFailed() || task.isInterrupted();
        try {
            if (world != null && failed) {
                // Spark reports only the first task to end, which is often a peer, so the peers need the cause.
                world.abort(failure == null ? "its Spark task was cancelled" : "its Spark task threw " + failure);
            } else if (streaming != null) {
                // The task wants no more records, but the others still need its own.
                streaming.runToEnd(false);
            } else if (!failed) {
                world(NO_RDD);
            }
        } finally {
            if (world != null) {
                world.close();
            }
        }
    }

    /** Tasks that begin with the same Muster call go on to the same others. */
    private static void checkAllBeginAt(Communicator world, int inputRdd) {
        int[] extremes = {inputRdd, -inputRdd};
        world.allreduce(Span.of(extremes), Span.of(extremes), Op.MAX);
        if (extremes[0] != -extremes[1]) {
            throw new IllegalStateException("only some tasks are computing Muster's result from RDD "
                    + (-extremes[1] == NO_RDD ? extremes[0] : -extremes[1])
                    + ", which takes all of them. This happens when a cached RDD has lost some of its partitions. Call"
                    + " unpersist(true) on it, and run the job again.");
        }
    }

    private static Communicator join(BarrierTaskContext task) {
        List<String> executors =
                Arrays.stream(task.getTaskInfos()).map(BarrierTaskInfo::address).toList();
        // The executors' ports tell applications apart. A task's own attempt number stays 0 when a barrier stage
        // reruns.
        String name = "spark-" + UUID.nameUUIDFromBytes(executors.toString().getBytes(StandardCharsets.UTF_8))
                + "-stage-" + task.stageId() + "." + task.stageAttemptNumber();
        Muster.Group group = Muster.group(name)
                .rank(task.partitionId())
                .size(executors.size())
                .cancelWhen(task::isInterrupted);
        boolean oneHost = executors.stream().map(TaskGroup::hostOf).distinct().count() == 1;
        if (!oneHost || Boolean.parseBoolean(task.getLocalProperty(RENDEZVOUS))) {
            // Spark's allGather takes a second, so tasks on one host do without.
            String[] addressAndSecret =
                    task.allGather(task.partitionId() == 0 ? newAddressAndSecret(hostOf(executors.get(0))) : "")[0]
                            .split(" ");
            group.rendezvous(addressAndSecret[0]).secret(HexFormat.of().parseHex(addressAndSecret[1]));
        }
        return group.join();
    }

    private static String newAddressAndSecret(String host) {
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return host + ":" + free.getLocalPort() + " " + HexFormat.of().formatHex(secret);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot find a free port on " + host + " for the tasks to meet at.", e);
        }
    }

    private static String hostOf(String address) {
        return address.replaceFirst(":\\d+$", "");
    }
}
