package mpi;

import io.muster.ObjectCommunicator;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The collectives on objects. Each takes a function that gives the block of a rank. */
final class ObjectCollectives {
    private final Context on;
    private final ObjectCommunicator<Object[]> objects;

    private ObjectCollectives(Context on) {
        this.on = on;
        objects = on.engine.objects(ObjectBlock.SERIALIZER);
    }

    static void run(Context on, Consumer<ObjectCollectives> call) {
        try {
            call.accept(new ObjectCollectives(on));
        } catch (RuntimeException e) {
            throw MPIException.of(e);
        }
    }

    void bcast(ObjectBlock block, int root) {
        if (on.isRoot(root)) {
            objects.bcast(block.read(), root);
        } else {
            block.write(objects.bcast(null, root));
        }
    }

    void gather(ObjectBlock own, IntFunction<ObjectBlock> blocks, int root) {
        writeAll(objects.gather(own.read(), root), blocks);
    }

    void allgather(ObjectBlock own, IntFunction<ObjectBlock> blocks) {
        writeAll(objects.allgather(own.read()), blocks);
    }

    void scatter(IntFunction<ObjectBlock> blocks, ObjectBlock own, int root) {
        own.write(objects.scatter(on.isRoot(root) ? readAll(blocks) : null, root));
    }

    void alltoall(IntFunction<ObjectBlock> sent, IntFunction<ObjectBlock> received) {
        writeAll(objects.alltoall(readAll(sent)), received);
    }

    void reduce(ObjectBlock own, ObjectBlock result, Op op, int root) {
        User_function function = op.forObjects();
        fold(objects.gather(own.read(), root), result, function);
    }

    /** Combines the blocks of the first so many ranks. */
    void allreduce(ObjectBlock own, ObjectBlock result, Op op, int ranks) {
        User_function function = op.forObjects();
        fold(objects.allgather(own.read()).subList(0, ranks), result, function);
    }

    void reduceScatter(IntFunction<ObjectBlock> sent, ObjectBlock result, Op op) {
        User_function function = op.forObjects();
        fold(objects.alltoall(readAll(sent)), result, function);
    }

    /** The function gets arrays of the class of the program's own, since it is likely to cast them. */
    private static void fold(List<Object[]> operands, ObjectBlock result, User_function function) {
        ObjectBlock left = null;
        for (Object[] values : operands) {
            int length = Arrays.stream(result.type().indices(0, result.count()))
                            .max()
                            .orElse(-1)
                    + 1;
            Object array = Array.newInstance(result.array().getClass().getComponentType(), length);
            ObjectBlock right = new ObjectBlock(array, 0, result.count(), result.type());
            right.write(values);
            if (left != null) {
                function.Call(left.array(), 0, array, 0, result.count(), result.type());
            }
            left = right;
        }
        if (left != null) {
            result.write(left.read());
        }
    }

    private List<Object[]> readAll(IntFunction<ObjectBlock> blocks) {
        return IntStream.range(0, on.size)
                .mapToObj(blocks)
                .map(ObjectBlock::read)
                .toList();
    }

    private static void writeAll(List<Object[]> values, IntFunction<ObjectBlock> blocks) {
        IntStream.range(0, values.size()).forEach(rank -> blocks.apply(rank).write(values.get(rank)));
    }
}
