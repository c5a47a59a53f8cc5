import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.sql.SqlResult;
import com.hazelcast.sql.SqlRow;
import dev.jetlane.internals.SafeHazelcast;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * Prints as JSON what Management Center shows: members, jobs, maps, and the rows of each query given. It is a plain
 * Hazelcast client that connects by Management Center's own variables.
 */
final class ClusterBrowser {
    public static void main(String[] queries) {
        HazelcastInstance client = HazelcastClient.newHazelcastClient(SafeHazelcast.client(
                System.getenv("MC_DEFAULT_CLUSTER"), List.of(System.getenv("MC_DEFAULT_CLUSTER_MEMBERS"))));
        try {
            var seen = new LinkedHashMap<String, Object>();
            seen.put("members", client.getCluster().getMembers().size());
            seen.put("jobs", client.getJet().getJobs().stream()
                    .filter(job -> !job.isLightJob() && !job.getStatus().isTerminal())
                    .map(job -> String.valueOf(job.getName()))
                    .toList());
            seen.put("maps", client.getDistributedObjects().stream()
                    .filter(IMap.class::isInstance)
                    .map(map -> map.getName())
                    .toList());
            for (String query : queries) {
                seen.put(query, rows(client, query));
            }
            System.out.println(new JsonMapper().writeValueAsString(seen));
        } finally {
            client.shutdown();
        }
    }

    private static List<Map<String, Object>> rows(HazelcastInstance client, String query) {
        var rows = new ArrayList<Map<String, Object>>();
        try (SqlResult result = client.getSql().execute(query)) {
            for (SqlRow row : result) {
                var columns = new LinkedHashMap<String, Object>();
                row.getMetadata().getColumns().forEach(column -> columns.put(column.getName(), row.getObject(column.getName())));
                rows.add(columns);
            }
        }
        return rows;
    }
}
