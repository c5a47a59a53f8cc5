package dev.jetlane.loadtest.secured;

import dev.jetlane.loadtest.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** The table of ACLs in docs/operations.md, so that what is tested is what users are told to grant. */
final class DocumentedAcls {
    private static final Pattern ROW = Pattern.compile(
            "^\\| (Topic|Group|TransactionalId) \\| (?:prefix `(.+?)`|[^|]+) \\| ([A-Za-z, ]+) \\|", Pattern.MULTILINE);

    private DocumentedAcls() {}

    /** A row with no prefix stands for each of the user's own topics. */
    static List<AclBinding> of(String user, String namespace, List<String> usersTopics) throws IOException {
        var acls = new ArrayList<AclBinding>();
        Matcher row = ROW.matcher(Files.readString(Checkout.root().resolve("docs/operations.md")));
        while (row.find()) {
            boolean prefixed = row.group(2) != null;
            for (String name : prefixed ? List.of(row.group(2).replace("NS", namespace)) : usersTopics) {
                var resource = new ResourcePattern(
                        ResourceType.valueOf(constant(row.group(1))),
                        name,
                        prefixed ? PatternType.PREFIXED : PatternType.LITERAL);
                for (String operation : row.group(3).split(", ")) {
                    acls.add(new AclBinding(
                            resource,
                            new AccessControlEntry(
                                    "User:" + user,
                                    "*",
                                    AclOperation.valueOf(constant(operation)),
                                    AclPermissionType.ALLOW)));
                }
            }
        }
        return acls;
    }

    private static String constant(String camelCase) {
        return camelCase.replaceAll("(?<=.)(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
    }
}
