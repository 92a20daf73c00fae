package io.muster.internal.lab.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The events of a run so far. Any thread may add or read at any time. */
public final class EventLog {
    private final List<BenchEvent> events = new ArrayList<>();

    public synchronized void add(BenchEvent event) {
        events.add(event);
    }

    public synchronized <T extends BenchEvent> List<T> all(Class<T> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Empty until the first ranks have started. */
    public synchronized Optional<BenchResults> results(BenchResults.Setup setup) {
        return all(MachineInfo.class).stream()
                .max(Comparator.comparing(MachineInfo::nodes))
                .map(machine -> new BenchResults(
                        setup,
                        machine,
                        all(Fork.class),
                        all(Measurement.class),
                        all(Skipped.class).stream().distinct().toList()));
    }
}
