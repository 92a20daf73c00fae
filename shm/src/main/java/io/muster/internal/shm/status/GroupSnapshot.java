package io.muster.internal.shm.status;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A group's status file at one moment, seen from outside. Looking writes nothing and takes no lock.
 *
 * @param cause of its failure, as in {@link StatusFile#cause}
 * @param members by rank
 */
public record GroupSnapshot(String group, Path file, Optional<String> cause, List<Member> members) {
    /** A rank that is absent has no report. */
    public record Member(Presence presence, Optional<RankReport> report) {}

    /** This user's groups that have a living member, by name. {@code unreadable} is told why a file is left out. */
    public static List<GroupSnapshot> in(Path directory, Consumer<String> unreadable) {
        List<GroupSnapshot> snapshots = new ArrayList<>();
        for (GroupFiles files : GroupFiles.in(directory)) {
            try (SharedFile file = SharedFile.open(files.status()).orElse(null)) {
                // Touching a page that nobody has reserved can raise SIGBUS. Members come after the header's pages.
                if (file != null && GroupFiles.hasOtherMembers(file) && file.size() >= Layout.STATES_OFFSET) {
                    snapshots.add(read(files, file));
                }
            } catch (OsException e) {
                unreadable.accept(String.valueOf(e.getMessage()));
            }
        }
        snapshots.sort(Comparator.comparing(GroupSnapshot::group));
        return snapshots;
    }

    private static GroupSnapshot read(GroupFiles files, SharedFile file) {
        try (Mapping mapping = file.map(file.size())) {
            long header = mapping.address();
            int size = StatusFile.checkedSize(file, mapping);
            List<Member> members = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) {
                // A rank reserves its record before it ceases to be absent.
                Presence presence = StatusFile.presenceAt(file, header, rank);
                Optional<RankReport> report = presence == Presence.ABSENT
                        ? Optional.empty()
                        : Optional.of(RankReport.parse(RankReport.snapshot(header + Layout.recordOffset(size, rank))));
                members.add(new Member(presence, report));
            }
            return new GroupSnapshot(files.group(), files.status(), StatusFile.causeAt(header, size), members);
        }
    }
}
