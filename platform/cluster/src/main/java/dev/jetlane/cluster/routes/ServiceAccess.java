package dev.jetlane.cluster.routes;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ServiceUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.refusal.Refused;
import dev.jetlane.routing.Weights;

/**
 * Keeps a move of traffic from opening or closing a service by accident. A service needs a token while any version with
 * weight requires one. A plain pipeline requires none.
 */
public final class ServiceAccess {
    private static final String REMEDY = "If that is meant, say so with --change-access (changeAccess=true over HTTP)";

    private ServiceAccess() {}

    /** Refuses weights that change whether the service needs a token, or that bring in a version which would. */
    public static void checkKept(ControlState state, String service, Weights next) {
        Weights present = Routes.table(state).weights(service).orElse(null);
        if (present == null) {
            return;
        }
        boolean needed = needsToken(state, service, present);
        boolean changes = needsToken(state, service, next) != needed;
        for (String version : next.weighted()) {
            if (requiresToken(state, service, version) != needed && (changes || present.weight(version) == 0)) {
                throw needed
                        ? Refused.conflict(
                                "%s needs a token, and its version %s has no requireToken(), so the service would become public. %s",
                                service, version, REMEDY)
                        : Refused.conflict(
                                "%s is public, and its version %s has requireToken(), so callers with no token would get 401. %s",
                                service, version, REMEDY);
            }
        }
    }

    /** A deploy moves traffic only where it takes the place of a plain version that has weight. */
    public static void checkKept(ControlState state, ServiceUnit added) {
        Weights present = Routes.table(state).weights(added.name()).orElse(null);
        if (present != null
                && present.weight(added.version()) > 0
                && added.serving().tokenRequired()
                && !needsToken(state, added.name(), present)) {
            throw Refused.conflict(
                    "The %s has requireToken(), and would take the traffic of a plain pipeline that is public; give it another version, and route to that with --change-access",
                    added);
        }
    }

    private static boolean needsToken(ControlState state, String service, Weights weights) {
        return weights.weighted().stream().anyMatch(version -> requiresToken(state, service, version));
    }

    private static boolean requiresToken(ControlState state, String service, String version) {
        return Unit.find(state, ServiceUnit.class, service, version)
                .filter(unit -> unit.serving().tokenRequired())
                .isPresent();
    }
}
