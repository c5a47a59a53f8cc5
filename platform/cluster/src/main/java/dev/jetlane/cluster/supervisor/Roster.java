package dev.jetlane.cluster.supervisor;

import com.hazelcast.cluster.Member;
import com.hazelcast.partition.Partition;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The members that a job was started for. When this changes, the job is started again.
 *
 * @param seated those that have owned a partition. Jet leaves the others out of a job, so a new member needs a new job
 *     once its first partition arrives, and with it the first requests.
 */
record Roster(Set<UUID> members, Set<UUID> seated) {
    static final Roster NONE = new Roster(Set.of(), Set.of());

    Roster next(Set<Member> present, Set<Partition> partitions) {
        Set<UUID> ids = present.stream().map(Member::getUuid).collect(Collectors.toSet());
        Stream<UUID> owners = partitions.stream()
                .map(Partition::getOwner)
                .filter(Objects::nonNull)
                .map(Member::getUuid);
        return new Roster(
                ids,
                Stream.concat(seated.stream(), owners).filter(ids::contains).collect(Collectors.toSet()));
    }
}
