package io.muster.internal.net;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The four messages with which every connection begins.
 *
 * <pre>
 * caller    hello      magic:4 version:4 | type:1 from:4 to:4 job:16 nonce:16
 * listener  challenge  magic:4 version:4 | status:1 nonce:16
 * caller    proof      HMAC("caller", job, hello, challenge)
 * listener  answer     status:1 HMAC("listener", job, hello, challenge)
 * </pre>
 *
 * The part before the bar, the preamble, is the same in every version. The caller proves itself first, so an unknown
 * client gets nothing to test guesses of the secret against.
 */
final class Handshake {
    /** Covers the handshake, the messages and the frames. */
    static final int VERSION = 1;

    static final int MAGIC = 0x4D555354;
    static final int PREAMBLE_BYTES = 8;

    private static final int JOB_BYTES = 16;
    private static final int NONCE_BYTES = 16;

    static final int HELLO_BYTES = 1 + 2 * Integer.BYTES + JOB_BYTES + NONCE_BYTES;
    static final int CHALLENGE_BYTES = 1 + NONCE_BYTES;
    static final int ANSWER_BYTES = 1 + Secret.SIGNATURE_BYTES;

    private final Credentials self;
    private final byte[] hello;
    private byte[] challenge = new byte[CHALLENGE_BYTES];

    private Handshake(Credentials self, byte[] hello) {
        this.self = self;
        this.hello = hello;
    }

    static Handshake forClient(Credentials self, ConnectionType connectionType, int peer) {
        ByteBuffer hello = ByteBuffer.allocate(HELLO_BYTES).put((byte) connectionType.ordinal());
        hello.putInt(self.rank()).putInt(peer).put(jobTag(self)).put(Secret.randomBytes(NONCE_BYTES));
        return new Handshake(self, hello.array());
    }

    static Handshake forServer(Credentials self, byte[] hello) {
        return new Handshake(self, hello);
    }

    /** The wire version in a preamble, or -1 if the other side is not Muster. */
    static int versionIn(byte[] preamble) {
        ByteBuffer fields = ByteBuffer.wrap(preamble);
        return fields.getInt() == MAGIC ? fields.getInt() : -1;
    }

    static String describeVersion(int version) {
        return "speaks wire version " + version + ", not " + VERSION + "; run the same release of Muster everywhere";
    }

    static byte[] refusal(HandshakeStatus status) {
        return withPreamble(Arrays.copyOf(new byte[] {(byte) status.ordinal()}, CHALLENGE_BYTES));
    }

    @Nullable
    ConnectionType connectionType() {
        ConnectionType[] all = ConnectionType.values();
        return hello[0] >= 0 && hello[0] < all.length ? all[hello[0]] : null;
    }

    int clientRank() {
        return ByteBuffer.wrap(hello).getInt(1);
    }

    /** Whether the hello was meant for this rank of this job. */
    HandshakeStatus checkAddressee() {
        ByteBuffer fields = ByteBuffer.wrap(hello).position(1 + Integer.BYTES);
        int addressee = fields.getInt();
        if (!fields.limit(fields.position() + JOB_BYTES).equals(ByteBuffer.wrap(jobTag(self)))) {
            return HandshakeStatus.OTHER_JOB;
        }
        return addressee == self.rank() ? HandshakeStatus.ACCEPTED : HandshakeStatus.OTHER_RANK;
    }

    byte[] hello() {
        return withPreamble(hello);
    }

    byte[] newChallenge() {
        challenge = Secret.randomBytes(CHALLENGE_BYTES);
        challenge[0] = (byte) HandshakeStatus.ACCEPTED.ordinal();
        return withPreamble(challenge);
    }

    HandshakeStatus takeChallenge(byte[] received) {
        challenge = received;
        return HandshakeStatus.decode(received[0]);
    }

    byte[] proof() {
        return signature("caller");
    }

    boolean isProof(byte[] received) {
        return MessageDigest.isEqual(proof(), received);
    }

    byte[] answer(HandshakeStatus status) {
        ByteBuffer answer = ByteBuffer.allocate(ANSWER_BYTES).put((byte) status.ordinal());
        if (status != HandshakeStatus.WRONG_SECRET) answer.put(signature("listener"));
        return answer.array();
    }

    HandshakeStatus takeAnswer(byte[] received) {
        boolean genuine = MessageDigest.isEqual(signature("listener"), Arrays.copyOfRange(received, 1, ANSWER_BYTES));
        return genuine ? HandshakeStatus.decode(received[0]) : HandshakeStatus.WRONG_SECRET;
    }

    private byte[] signature(String role) {
        return self.secret().sign(utf8(role), utf8(self.job()), hello(), challenge);
    }

    private static byte[] withPreamble(byte[] body) {
        ByteBuffer message = ByteBuffer.allocate(PREAMBLE_BYTES + body.length);
        return message.putInt(MAGIC).putInt(VERSION).put(body).array();
    }

    /** Only sorts out clients with the wrong address; the signatures cover the whole name. */
    private static byte[] jobTag(Credentials self) {
        UUID digest = UUID.nameUUIDFromBytes(utf8(self.job()));
        ByteBuffer tag = ByteBuffer.allocate(JOB_BYTES).putLong(digest.getMostSignificantBits());
        return tag.putLong(digest.getLeastSignificantBits()).array();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
