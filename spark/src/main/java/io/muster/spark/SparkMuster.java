package io.muster.spark;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.api.java.function.Function2;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;

/**
 * Collectives and a shuffle among the tasks of a barrier stage. Every partition is a rank, so the cluster must have a
 * slot for each at once.
 */
public final class SparkMuster {
    private SparkMuster() {}

    /**
     * Returns the communicator of the calling barrier task, whose rank is the task's partition index. All tasks of the
     * stage must call this. The communicator is closed when the task ends, and a waiting call throws if Spark cancels
     * the task.
     */
    public static Communicator join() {
        return TaskGroup.ofThisTask().world(TaskGroup.NO_RDD);
    }

    /** Maps each partition in a barrier stage, with the tasks' communicator. */
    public static <T, R> JavaRDD<R> mapPartitions(
            JavaRDD<T> rdd, Function2<Communicator, Iterator<T>, Iterator<R>> task) {
        // The Java API erases element types in the same way.
        ClassTag<R> anyType = ClassTag.apply(Object.class);
        return rdd.rdd()
                .barrier()
                .mapPartitions(new BarrierTask<>(rdd.id(), task), false, anyType)
                .toJavaRDD();
    }

    /**
     * Moves each pair to the partition of its key, through shared memory within a host and TCP between hosts.
     *
     * @param partitioner must have as many partitions as the RDD
     */
    public static <K extends @Nullable Object, V extends @Nullable Object> JavaPairRDD<K, V> repartitionByKey(
            JavaPairRDD<K, V> pairs, Partitioner partitioner, Codec<K> keys, Codec<V> values) {
        if (partitioner.numPartitions() != pairs.getNumPartitions()) {
            throw new IllegalArgumentException("the partitioner has " + partitioner.numPartitions()
                    + " partitions and the RDD " + pairs.getNumPartitions()
                    + ". The same tasks write and read, so give both the same number.");
        }
        return JavaPairRDD.fromJavaRDD(mapPartitions(pairs.rdd().toJavaRDD(), (world, input) -> {
            Repartition<K, V> output = new Repartition<>(world, input, partitioner, keys, values);
            TaskGroup.ofThisTask().stream(output);
            return output;
        }));
    }

    /**
     * Combines the one vector that each partition holds, element by element, and gives each partition the result.
     *
     * @param op gives the op on each executor, as in {@code () -> Op.SUM}
     */
    public static JavaRDD<double[]> allreduce(JavaRDD<double[]> vectors, Function0<Op> op) {
        return mapPartitions(vectors, (world, partition) -> {
            double[] vector = partition.hasNext() ? partition.next() : null;
            if (vector == null || partition.hasNext()) {
                throw new IllegalArgumentException("partition " + world.rank() + " holds "
                        + (vector == null ? "no vector" : "several vectors") + ". Reduce each partition to one first.");
            }
            double[] result = new double[vector.length];
            world.allreduce(Span.of(vector), Span.of(result), op.call());
            return List.of(result).iterator();
        });
    }

    private static final class BarrierTask<T, R>
            extends AbstractFunction1<scala.collection.Iterator<T>, scala.collection.Iterator<R>>
            implements Serializable {
        private static final long serialVersionUID = 1L;

        private final int inputRdd;
        private final Function2<Communicator, Iterator<T>, Iterator<R>> task;

        BarrierTask(int inputRdd, Function2<Communicator, Iterator<T>, Iterator<R>> task) {
            this.inputRdd = inputRdd;
            this.task = task;
        }

        @Override
        public scala.collection.Iterator<R> apply(scala.collection.Iterator<T> partition) {
            try {
                Communicator world = TaskGroup.ofThisTask().world(inputRdd);
                return ScalaCollections.asScala(task.call(world, ScalaCollections.asJava(partition)));
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new IllegalStateException("the task threw " + e, e);
            }
        }

        /** This is all of Muster that runs in a task whose partition is cached, and the other tasks must hear of it. */
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            if (TaskContext.get() instanceof BarrierTaskContext) {
                TaskGroup.ofThisTask();
            }
        }
    }
}
