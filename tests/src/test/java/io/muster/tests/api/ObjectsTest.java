package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.ObjectCommunicator;
import io.muster.Serializer;
import io.muster.Span;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.tests.support.Background;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectsTest {
    private static final String ODD = "żółć \ud83d\ude00 \ud83d";

    sealed interface Shape extends Serializable {}

    record Circle(double radius) implements Shape {}

    record Drawing(String name, List<Shape> shapes, int[][] pixels, Object extra) implements Serializable {}

    record Stranger() implements Serializable {}

    record Link(Link next) implements Serializable {}

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "5, 1", "5, 2"})
    void everyCallMovesObjectsOfUnknownSizes(int size, int nodes) {
        Ranks.of(size).set("num-cliques", nodes).run(world -> {
            ObjectCommunicator<String> text = world.objects(Serializer.strings());
            int rank = world.rank();
            int last = size - 1;
            List<String> all =
                    IntStream.range(0, size).mapToObj(ObjectsTest::word).toList();

            assertThat(text.bcast(rank == last ? ODD : null, last)).isEqualTo(ODD);
            assertThat(text.bcast(null, 0)).isNull();
            assertThat(text.gather(word(rank), last)).isEqualTo(rank == last ? all : List.of());
            assertThat(text.allgather(word(rank))).isEqualTo(all);
            assertThat(text.scatter(rank == last ? all : null, last)).isEqualTo(word(rank));
            assertThat(text.alltoall(all)).hasSize(size).containsOnly(word(rank));
            assertThat(text.allreduce("" + rank, String::concat)).isEqualTo("01234".substring(0, size));
            text.send("to " + rank, (rank + 1) % size, 7);
            assertThat(text.receiveWithSource(Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                    .isEqualTo(
                            new ObjectCommunicator.Received<>("to " + (rank + last) % size, (rank + last) % size, 7));
            assertThat(text.receive(Communicator.NO_RANK, 0)).isNull();
        });
    }

    @OnRanks({2, 5})
    void aSerializerThatThrowsLeavesNobodyWaiting(Communicator world) {
        ObjectCommunicator<Object> objects = world.objects(Serializer.java(Object.class));
        Object own = world.rank() == 1 ? new Object() : "fine";
        List<Object> forAll = Collections.nCopies(world.size(), own);

        for (Runnable call : List.<Runnable>of(
                () -> objects.bcast(own, 1),
                () -> objects.allgather(own),
                () -> objects.scatter(forAll, 1),
                () -> objects.alltoall(forAll))) {
            assertThatThrownBy(call::run)
                    .isExactlyInstanceOf(MusterException.class)
                    .hasMessageContaining("NotSerializableException");
        }
        if (world.rank() < 2) {
            assertThatThrownBy(() -> objects.gather(own, 0)).hasMessageContaining("cannot serialize");
            assertThatThrownBy(world.rank() == 1 ? () -> objects.send(own, 0, 0) : () -> objects.receive(1, 0))
                    .hasMessageContaining("cannot serialize");
        } else {
            objects.gather(own, 0);
        }
        assertThat(objects.allgather("again")).containsOnly("again");
    }

    @OnRanks(2)
    void threadsThatReceiveTheSameMessagesEachGetWholeOnes(Communicator world) throws Exception {
        ObjectCommunicator<byte[]> bytes = world.objects(Serializer.bytes());
        Set<Integer> lengths = ConcurrentHashMap.newKeySet();
        List<Background> threads = IntStream.range(0, 4)
                .mapToObj(thread -> Background.start(() -> {
                    for (int each = 0; each < 200; each++) {
                        if (world.rank() == 0) {
                            bytes.send(new byte[(4 * each + thread) * 150], 1, 0);
                        } else {
                            lengths.add(bytes.receive(Communicator.ANY_SOURCE, 0).length);
                        }
                    }
                }))
                .toList();
        for (Background thread : threads) thread.join();
        world.barrier();
        assertThat(lengths).hasSize(world.rank() * 800);
    }

    @OnRanks(1)
    void aSpanIsNotTakenForAnObject(Communicator world) {
        world.send(Span.of(new long[1]), 0, 0);
        assertThatThrownBy(() -> world.objects(Serializer.bytes()).receive(0, 0))
                .hasMessageContaining("is no object");
    }

    @Test
    void javaSerializationReadsOnlyWhatTheTypeNames() throws IOException {
        Serializer<Drawing> drawings = Serializer.java(Drawing.class);
        Drawing plain = new Drawing("a", List.of(new Circle(1)), new int[][] {{1}}, new HashMap<>(Map.of(1, 2L)));
        assertThat(drawings.deserialize(drawings.serialize(plain)))
                .usingRecursiveComparison()
                .isEqualTo(plain);

        byte[] strange = drawings.serialize(new Drawing("b", List.of(), null, new Stranger()));
        assertThatThrownBy(() -> drawings.deserialize(strange)).hasMessageContaining("Stranger is not allowed");
        assertThat(Serializer.java(Drawing.class, Stranger.class)
                        .deserialize(strange)
                        .extra())
                .isEqualTo(new Stranger());

        Link chain = null;
        for (int depth = 0; depth < 201; depth++) chain = new Link(chain);
        byte[] deep = Serializer.java(Link.class).serialize(chain);
        assertThatThrownBy(() -> Serializer.java(Link.class).deserialize(deep)).hasMessageContaining("limit of 200");
    }

    private static String word(int rank) {
        return "w".repeat(rank * rank * 20_000);
    }
}
