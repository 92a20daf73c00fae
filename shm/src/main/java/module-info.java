/** The shared-memory transport. It is internal to Muster. */
@SuppressWarnings("requires-automatic")
module io.muster.internal.shm {
    requires transitive io.muster.internal.os;
    requires org.agrona;
    requires static org.jspecify;

    exports io.muster.internal.shm;
    exports io.muster.internal.shm.board;
    exports io.muster.internal.shm.heap;
    exports io.muster.internal.shm.pipe;
    exports io.muster.internal.shm.status;
}
