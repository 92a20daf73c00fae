package io.muster;

import io.muster.internal.engine.Call;
import io.muster.internal.engine.Purpose;
import io.muster.internal.engine.Team;
import io.muster.spi.Collective;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The calls of a {@link Communicator} in the form that returns a {@link Request}: a started one from
 * {@link Communicator#async}, and one still to be started from {@link Communicator#persistent}. Arguments are checked
 * here and at every start. All ranks must start their collectives in the same order.
 */
public final class Nonblocking {
    private final Team team;
    private final Resources resources;
    private final boolean starts;

    Nonblocking(Team team, Resources resources, boolean starts) {
        this.team = team;
        this.resources = resources;
        this.starts = starts;
    }

    /** As {@link Communicator#barrier()}. */
    public Request barrier() {
        return collective(binder -> binder.barrier(Purpose.USER));
    }

    /** As {@link Communicator#bcast(Span, int)}. */
    public Request bcast(Span data, int root) {
        return collective(binder -> binder.bcast(data, root, Purpose.USER), data);
    }

    /** As {@link Communicator#reduce(Span, Span, Op, int)}. */
    public Request reduce(Span input, Span output, Op op, int root) {
        return collective(binder -> binder.reduce(input, output, op, root), input, output);
    }

    /** As {@link Communicator#allreduce(Span, Span, Op)}. */
    public Request allreduce(Span input, Span output, Op op) {
        return collective(binder -> binder.fold(Collective.ALLREDUCE, input, output, op), input, output);
    }

    /** As {@link Communicator#gather(Span, Span, int)}. */
    public Request gather(Span input, Span output, int root) {
        return collective(binder -> binder.gather(input, output, root), input, output);
    }

    /** As {@link Communicator#gatherv(Span, Blocks, int)}. */
    public Request gatherv(Span input, Blocks output, int root) {
        return collective(binder -> binder.gatherv(input, output, root), input, output.span);
    }

    /** As {@link Communicator#scatter(Span, Span, int)}. */
    public Request scatter(Span input, Span output, int root) {
        return collective(binder -> binder.scatter(input, output, root), input, output);
    }

    /** As {@link Communicator#scatterv(Blocks, Span, int)}. */
    public Request scatterv(Blocks input, Span output, int root) {
        return collective(binder -> binder.scatterv(input, output, root), input.span, output);
    }

    /** As {@link Communicator#allgather(Span, Span)}. */
    public Request allgather(Span input, Span output) {
        return collective(binder -> binder.allgather(input, output, Purpose.USER), input, output);
    }

    /** As {@link Communicator#allgatherv(Span, Blocks)}. */
    public Request allgatherv(Span input, Blocks output) {
        return collective(binder -> binder.allgatherv(input, output), input, output.span);
    }

    /** As {@link Communicator#alltoall(Span, Span)}. */
    public Request alltoall(Span input, Span output) {
        return collective(binder -> binder.alltoall(input, output, Purpose.USER), input, output);
    }

    /** As {@link Communicator#alltoallv(Blocks, Blocks)}. */
    public Request alltoallv(Blocks input, Blocks output) {
        return collective(binder -> binder.alltoallv(input, output, Purpose.USER), input.span, output.span);
    }

    /** As {@link Communicator#alltoallw(Span[], Span[])}. */
    public Request alltoallw(Span[] input, Span[] output) {
        Span[] inputs = input.clone();
        Span[] outputs = output.clone();
        Span[] all = Stream.concat(Stream.of(inputs), Stream.of(outputs)).toArray(Span[]::new);
        return collective(binder -> binder.alltoallw(inputs, outputs), all);
    }

    /** As {@link Communicator#reduceScatter(Blocks, Span, Op)}. */
    public Request reduceScatter(Blocks input, Span output, Op op) {
        return collective(binder -> binder.reduceScatter(input, output, op), input.span, output);
    }

    /** As {@link Communicator#reduceScatterBlock(Span, Span, Op)}. */
    public Request reduceScatterBlock(Span input, Span output, Op op) {
        return collective(binder -> binder.reduceScatterBlock(input, output, op), input, output);
    }

    /** As {@link Communicator#scan(Span, Span, Op)}. */
    public Request scan(Span input, Span output, Op op) {
        return collective(binder -> binder.fold(Collective.SCAN, input, output, op), input, output);
    }

    /** As {@link Communicator#exscan(Span, Span, Op)}. */
    public Request exscan(Span input, Span output, Op op) {
        return collective(binder -> binder.fold(Collective.EXSCAN, input, output, op), input, output);
    }

    /** As {@link Communicator#send}. */
    public Request send(Span data, int destination, int tag) {
        return send(data, destination, tag, false);
    }

    /** As {@link Communicator#sendSynchronous}. */
    public Request sendSynchronous(Span data, int destination, int tag) {
        return send(data, destination, tag, true);
    }

    /** As {@link Communicator#receive}; see {@link Request#status}. */
    public Request receive(Span data, int source, int tag) {
        Mail mail = new Mail(team);
        Runnable check = () -> mail.checkReceive(data, source, tag);
        Runnable start = () -> mail.startReceive(data, source, tag);
        return request(new Work(mail.incoming, mail.incoming, check, start, () -> mail.received(data), data));
    }

    /** As {@link Communicator#sendrecv}; see {@link Request#status}. */
    public Request sendrecv(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        Mail mail = new Mail(team);
        Runnable check = () -> mail.checkBoth(input, destination, sendTag, output, source, receiveTag);
        Runnable start = () -> mail.startBoth(input, destination, sendTag, output, source, receiveTag);
        return request(
                new Work(mail.outgoing, mail.incoming, check, start, () -> mail.received(output), input, output));
    }

    private Request send(Span data, int destination, int tag, boolean synchronous) {
        Mail mail = new Mail(team);
        Runnable check = () -> mail.checkSend(data, destination, tag);
        Runnable start = () -> mail.startSend(data, destination, tag, synchronous);
        return request(new Work(mail.outgoing, mail.outgoing, check, start, () -> null, data));
    }

    private Request collective(Consumer<Binder> binding, Span... spans) {
        Call call = new Call(team);
        Binder binder = new Binder(call, resources.reductions);
        return request(new Work(call, call, () -> binding.accept(binder), () -> team.start(call), () -> null, spans));
    }

    private Request request(Work work) {
        Request request = new Request(resources.inFlight, work);
        if (starts) {
            return request.start();
        }
        work.check().run();
        return request;
    }
}
