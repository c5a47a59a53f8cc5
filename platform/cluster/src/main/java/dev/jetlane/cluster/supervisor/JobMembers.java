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
 * @param owners those that have owned a partition. Jet leaves the others out of a job, so a new member needs a new job
 *     once its first partition arrives, and with it the first requests.
 */
record JobMembers(Set<UUID> members, Set<UUID> owners) {
    static final JobMembers NONE = new JobMembers(Set.of(), Set.of());

    JobMembers next(Set<Member> present, Set<Partition> partitions) {
        Set<UUID> ids = present.stream().map(Member::getUuid).collect(Collectors.toSet());
        Stream<UUID> ownersNow = partitions.stream()
                .map(Partition::getOwner)
                .filter(Objects::nonNull)
                .map(Member::getUuid);
        return new JobMembers(
                ids,
                Stream.concat(owners.stream(), ownersNow).filter(ids::contains).collect(Collectors.toSet()));
    }
}
