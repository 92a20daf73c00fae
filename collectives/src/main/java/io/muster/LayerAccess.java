package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.comm.Derivations;
import io.muster.internal.layer.Claim;
import io.muster.internal.layer.Layer;
import io.muster.internal.layer.MemoryRange;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives Muster's other modules what the public API keeps from programs. */
record LayerAccess(Communicator communicator, CommState state, Derivations derivations, Resources resources)
        implements Layer {
    @Override
    public CommState openChannel() {
        return derivations.channel();
    }

    @Override
    public Span lend(MemoryRange memory, boolean readOnly, Runnable release) {
        long address = memory.addressOf(0, memory.bytes());
        return new Span(
                Type.BYTE, null, address, memory.bytes(), resources.track(memory, release), readOnly, false, true);
    }

    @Override
    public boolean isInUse(AutoCloseable span) {
        return state.session().engine().isInUse(((Span) span).storage);
    }

    @Override
    public @Nullable Claim<?, ?> claim(int source, int tag, boolean waits) {
        return communicator.claim(source, tag, waits);
    }

    @Override
    public Communicator taggedSubset(int tag, int[] ranks) {
        return communicator.subsetIn(tag, ranks);
    }

    @Override
    public RuntimeException translate(Throwable thrown) {
        return Exceptions.translate(thrown, state.session().health());
    }

    @Override
    public <T> T perJoin(Class<T> type, Supplier<T> factory) {
        return resources.perJoin(type, factory);
    }
}
