/** Raw memory and the C library. It is internal to Muster. */
@SuppressWarnings("requires-automatic")
module io.muster.internal.os {
    requires com.sun.jna;
    requires java.logging;
    requires jdk.management;
    requires jdk.unsupported;
    requires org.agrona;
    requires static org.jspecify;

    exports io.muster.internal.os;
}
