package dev.jetlane.gateway.calls;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/**
 * The origins whose pages may call services and read views; {@code *} is any. Cookies are never allowed, since nothing here
 * reads one. Jetty's own handler needs a fixed list of request headers, whereas a service may read any.
 */
public record CrossOrigin(List<String> origins) {
    public static final CrossOrigin NONE = new CrossOrigin(List.of());

    private static final String ANY = "*";
    private static final Pattern ORIGIN =
            Pattern.compile("[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\\[[0-9a-f:]+])(:\\d{1,5})?");
    private static final String EXPOSED = "Jetlane-Version, Link, Location, Retry-After, *";
    private static final String PREFLIGHT_SECONDS = "600";

    public CrossOrigin {
        origins = origins.stream().map(CrossOrigin::asBrowsersSendIt).toList();
    }

    /**
     * Adds the headers for a request that may use these methods. Returns true for a preflight from an allowed origin, whose
     * reply is then complete.
     */
    boolean prepare(Request request, Response response, List<String> methods) {
        if (origins.isEmpty()) {
            return false;
        }
        HttpFields asked = request.getHeaders();
        HttpFields.Mutable told = response.getHeaders().add(HttpHeader.VARY, "Origin");
        String origin = asked.get(HttpHeader.ORIGIN);
        String planned =
                request.getMethod().equals("OPTIONS") ? asked.get(HttpHeader.ACCESS_CONTROL_REQUEST_METHOD) : null;
        if (origin == null
                || !(origins.contains(origin) || origins.contains(ANY))
                || !methods.contains(planned == null ? request.getMethod() : planned)) {
            return false;
        }
        told.add(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        if (planned == null) {
            told.add(HttpHeader.ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED);
            return false;
        }
        told.add(HttpHeader.ACCESS_CONTROL_ALLOW_METHODS, String.join(", ", methods))
                .add(HttpHeader.ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS)
                .put(HttpHeader.ACCESS_CONTROL_ALLOW_HEADERS, asked.get(HttpHeader.ACCESS_CONTROL_REQUEST_HEADERS));
        response.setStatus(204);
        return true;
    }

    private static String asBrowsersSendIt(String given) {
        String origin = given.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
        if (!origin.equals(ANY) && !ORIGIN.matcher(origin).matches()) {
            throw new IllegalArgumentException(
                    "'%s' is not an origin; write it like https://shop.example.com, with no path, or * for any"
                            .formatted(given));
        }
        return origin;
    }
}
