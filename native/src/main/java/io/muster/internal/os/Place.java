package io.muster.internal.os;

/**
 * Where on its machine a rank runs. Ranks with equal numbers share that part of it. A number is {@link #ANY} if the
 * rank may run in several such parts.
 *
 * @param cache the last-level cache
 */
public record Place(int socket, int numaNode, int cache) {
    public static final int ANY = -1;

    public static final Place UNBOUND = new Place(ANY, ANY, ANY);

    public static Place decode(String text) {
        String[] numbers = text.split(",");
        return new Place(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]));
    }

    public String encode() {
        return socket + "," + numaNode + "," + cache;
    }
}
