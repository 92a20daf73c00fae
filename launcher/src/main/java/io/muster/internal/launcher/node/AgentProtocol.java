package io.muster.internal.launcher.node;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * What passes through ssh between a {@link RemoteNode} and its {@link Agent}. The agent writes a greeting line, and
 * then {@link Event}s. The launcher writes {@link Request}s; the end of them means stop, so that a launcher which is
 * killed stops its ranks just as a living one does.
 */
final class AgentProtocol {
    static final String GREETING = "muster agent, protocol ";
    static final String VERSION = "2";

    private static final ObjectInputFilter OWN_RECORDS_ONLY = ObjectInputFilter.Config.createFilter(
            "maxdepth=8;io.muster.internal.launcher.**;java.lang.Object;java.lang.String;java.lang.Enum;"
                    + "java.util.CollSer;java.util.ImmutableCollections$*;!*");

    sealed interface Request extends Serializable {}

    record FindRendezvous(String name) implements Request {}

    record Start(NodeJob job) implements Request {}

    record ReadClock(long askedAt) implements Request {}

    record SendSignal() implements Request {}

    /** Input for a rank, sent only when wanted, so that it never blocks the way for a stop. No bytes end the input. */
    record Input(byte[] bytes) implements Request {}

    private AgentProtocol() {}

    static void write(ObjectOutputStream out, Serializable message) throws IOException {
        out.writeObject(message);
        // Without this, both ends would remember every message.
        out.reset();
        out.flush();
    }

    static ObjectInputStream reader(InputStream in) throws IOException {
        ObjectInputStream objects = new ObjectInputStream(in);
        objects.setObjectInputFilter(OWN_RECORDS_ONLY);
        return objects;
    }

    static <T> T read(ObjectInputStream in, Class<T> type) throws IOException {
        try {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new IOException("unknown message: " + e.getMessage(), e);
        }
    }
}
