package io.muster.tests.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.arrow.ArrowBatch;
import io.muster.arrow.ArrowShuffle;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import io.muster.tests.support.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.TransferPair;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrowShuffleTest {
    private static final DictionaryEncoding COLOURS = new DictionaryEncoding(7, false, new ArrowType.Int(32, true));
    private static final FieldType COLOUR = new FieldType(true, COLOURS.getIndexType(), COLOURS);
    private static final Schema SCHEMA = new Schema(
            List.of(
                    field("id", MinorType.BIGINT),
                    field("name", MinorType.VARCHAR),
                    field("view", MinorType.VIEWVARCHAR),
                    new Field("colour", COLOUR, null),
                    field("scores", MinorType.LIST, field("item", MinorType.INT)),
                    field("car", MinorType.STRUCT, new Field("paint", COLOUR, null))),
            Map.of("table", "people"));

    /** Closing it throws if a buffer has leaked. */
    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    @ParameterizedTest
    @CsvSource({"0, ''", "1, ''", "1000, ''", "1000, transport=tcp"})
    void nullsStringsNestedTypesAndDictionariesArrive(int rows, String settings) {
        Ranks.of(2).with(settings).run(world -> {
            try (VectorSchemaRoot sent = people(rows);
                    MapDictionaryProvider dictionaries = colours("red", "green", "blue" + world.rank());
                    Shuffle shuffle = Shuffle.builder(world).partitions(4).open()) {
                try (ShuffleWriter out = shuffle.writer()) {
                    ArrowShuffle.write(out, 3 - world.rank(), sent, dictionaries);
                }
                shuffle.endWrites();
                try (ArrowBatch batch = ArrowShuffle.take(shuffle, allocator)) {
                    assertThat(List.of(batch.source(), batch.partition()))
                            .containsExactly(1 - world.rank(), 2 + world.rank());
                    assertThat(batch.root().getSchema()).isEqualTo(SCHEMA);
                    assertThat(batch.root().contentToTSVString()).isEqualTo(sent.contentToTSVString());
                    assertThat(batch.dictionaries().lookup(7).getVector())
                            .hasToString("[red, green, blue" + batch.source() + "]");
                }
                assertThat(ArrowShuffle.take(shuffle, allocator)).isNull();
            }
        });
    }

    @OnRanks(1)
    void vectorsLieInTheBatchAndKeepItUntilTheLastIsClosed(Communicator world) {
        try (VectorSchemaRoot sent = people(1000);
                MapDictionaryProvider dictionaries = colours("red", "green", "blue");
                Shuffle shuffle = Shuffle.builder(world).budget(100 << 10).open();
                ShuffleWriter out = shuffle.writer()) {
            assertThat(ArrowShuffle.tryWrite(out, 0, sent, dictionaries)).isTrue();
            long before = allocator.getAllocatedMemory();
            TransferPair names;
            try (ArrowBatch batch = ArrowShuffle.take(shuffle, allocator)) {
                assertThat(allocator.getAllocatedMemory() - before)
                        .isEqualTo(shuffle.metrics().peers().get(0).bytesSent());
                names = batch.root().getVector("name").getTransferPair(allocator);
                names.transfer();
            }
            assertThat(ArrowShuffle.tryWrite(out, 0, sent, dictionaries)).isFalse();
            assertThat(names.getTo().getObject(998)).hasToString("Zoë 998");
            names.getTo().close();
            assertThat(ArrowShuffle.tryWrite(out, 0, sent, dictionaries)).isTrue();
            world.abort("the test has ended");
        }
    }

    @OnRanks(1)
    void aMissingDictionaryAndAForeignRecordAreExplained(Communicator world) {
        try (VectorSchemaRoot sent = people(1);
                Shuffle shuffle = Shuffle.builder(world).open()) {
            try (ShuffleWriter out = shuffle.writer()) {
                assertThatThrownBy(() -> ArrowShuffle.write(out, 0, sent))
                        .hasMessageContainingAll("colour", "ID 7", "DictionaryProvider");
                out.write(0, new byte[100], 0, 100);
            }
            shuffle.endWrites();
            assertThatThrownBy(() -> ArrowShuffle.take(shuffle, allocator)).hasMessageContaining("not an Arrow batch");
            assertThat(ArrowShuffle.tryTake(shuffle, allocator)).isNull();
        }
    }

    @Test
    @Tag("slow")
    void theHashJoinExampleEqualsAPlainJoin() {
        int orders = 700_000;
        int customers = 5000;
        List<String> countries = List.of("Brazil", "Ghana", "India", "Norway");
        Map<Long, String> countryOf = new HashMap<>();
        for (int customer = 0; customer < customers; customer++) {
            countryOf.put((long) customer, customer % 10 == 0 ? null : countries.get(customer % 4));
        }
        Map<String, List<Long>> cents = new TreeMap<>();
        for (long order = 0; order < orders; order++) {
            String country = countryOf.get(order % 4 == 0 ? 1 : order * 7919 % (customers + 101));
            if (country != null) {
                cents.computeIfAbsent(country, absent -> new ArrayList<>()).add(order % 10_000);
            }
        }
        List<String> expected = new ArrayList<>();
        cents.forEach((country, all) -> expected.add(country + ": " + all.size() + " orders, "
                + all.stream().mapToLong(Long::longValue).sum() + " cents"));

        List<String> lines = Command.muster(
                        "run", "-n", 2, Command.projectRoot().resolve("examples/ArrowJoin.java"), orders, customers, 3)
                .run()
                .assertSuccess()
                .lines();

        assertThat(lines.subList(0, 4)).isEqualTo(expected);
        assertThat(lines.get(4)).matches("8\\d MiB of orders went through at most ([12]?\\d|3[012]) MiB a rank");
    }

    private VectorSchemaRoot people(int rows) {
        VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, allocator);
        root.allocateNew();
        UnionListWriter scores = ((ListVector) root.getVector("scores")).getWriter();
        StructVector car = (StructVector) root.getVector("car");
        for (int row = 0; row < rows; row += 2) {
            ((BigIntVector) root.getVector("id")).setSafe(row, row);
            ((VarCharVector) root.getVector("name")).setSafe(row, ("Zoë " + row).getBytes(UTF_8));
            ((ViewVarCharVector) root.getVector("view"))
                    .setSafe(row, ("too long to be inlined " + row).getBytes(UTF_8));
            ((IntVector) root.getVector("colour")).setSafe(row, row % 3);
            scores.setPosition(row);
            scores.startList();
            for (int item = 0; item < row % 5; item++) scores.writeInt(item);
            scores.endList();
            car.setIndexDefined(row);
            ((IntVector) car.getChild("paint")).setSafe(row, (row + 1) % 3);
        }
        root.setRowCount(rows);
        return root;
    }

    private MapDictionaryProvider colours(String... names) {
        VarCharVector values = new VarCharVector("colours", allocator);
        for (int index = 0; index < names.length; index++) values.setSafe(index, names[index].getBytes(UTF_8));
        values.setValueCount(names.length);
        return new MapDictionaryProvider(new Dictionary(values, COLOURS));
    }

    private static Field field(String name, MinorType type, Field... children) {
        return new Field(name, FieldType.nullable(type.getType()), List.of(children));
    }
}
