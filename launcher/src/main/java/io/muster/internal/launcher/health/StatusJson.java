package io.muster.internal.launcher.health;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.muster.internal.report.GroupStatus;
import io.muster.internal.report.ShuffleRow;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.ShuffleSlot.Counter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The status of groups, for programs. Fields may be added within a version, but none changes its meaning. */
final class StatusJson {
    private static final int VERSION = 1;

    private StatusJson() {}

    static String of(List<GroupStatus> groups) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.setHighestNonEscapedChar(Byte.MAX_VALUE);
            json.writeStartObject();
            json.writeNumberField("version", VERSION);
            json.writeArrayFieldStart("groups");
            for (GroupStatus group : groups) {
                write(group, json);
            }
        }
        return text.toString();
    }

    private static void write(GroupStatus group, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", group.name);
        json.writeBooleanField("failed", group.failed);
        json.writeStringField("verdict", group.verdict);
        json.writeArrayFieldStart("shuffles");
        for (ShuffleRow row : ShuffleRow.of(group)) {
            write(row, json);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("ranks");
        for (GroupStatus.Row row : group.rows) {
            write(row, json);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void write(ShuffleRow row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", row.name());
        json.writeNumberField("rank", row.rank());
        json.writeNumberField("first_peer", row.line().firstPeer());
        json.writeNumberField("last_peer", row.line().lastPeer());
        for (Counter counter : Counter.values()) {
            json.writeNumberField(counter.name().toLowerCase(Locale.ROOT), row.get(counter));
        }
        json.writeNumberField("budget_bytes", row.budget());
        json.writeEndObject();
    }

    private static void write(GroupStatus.Row row, JsonGenerator json) throws IOException {
        Optional<RankReport> report = row.standing().report();
        int[] waitsFor = row.waitsFor().stream().toArray();
        json.writeStartObject();
        json.writeNumberField("rank", row.standing().rank());
        json.writeObjectField("pid", report.map(RankReport::process).orElse(null));
        json.writeStringField("state", row.standing().state().toString());
        json.writeStringField("call", row.call().isEmpty() ? null : row.call());
        json.writeStringField("algorithm", row.algorithm().isEmpty() ? null : row.algorithm());
        json.writeFieldName("waits_for");
        json.writeArray(waitsFor, 0, waitsFor.length);
        json.writeObjectField("waited_ms", row.waitedMillis().orElse(null));
        json.writeObjectField("bytes_moved", report.map(RankReport::bytesMoved).orElse(null));
        json.writeObjectField("shared_bytes", report.map(RankReport::bytesHeld).orElse(null));
        json.writeEndObject();
    }
}
