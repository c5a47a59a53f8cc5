package dev.jetlane.gateway.calls;

import java.util.List;
import java.util.Set;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Serves service calls in place, and hands the gateway's own paths, which may block, to Jetty's pool. */
final class FrontHandler extends Handler.Wrapper {
    private static final Set<String> OWN_PATHS = Set.of("", "api", "console", "actuator");

    private static final List<String> READS = List.of("GET", "HEAD");

    private final ServiceCalls calls;
    private final CrossOrigin crossOrigin;

    FrontHandler(ServiceCalls calls, CrossOrigin crossOrigin, Handler servlets) {
        super(servlets);
        this.calls = calls;
        this.crossOrigin = crossOrigin;
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String path = request.getHttpURI().getPath();
        int slash = path.indexOf('/', 1);
        String service = path.startsWith("/") ? path.substring(1, slash < 0 ? path.length() : slash) : "";
        boolean own = OWN_PATHS.contains(service);
        if ((!own || path.startsWith("/api/views/"))
                && crossOrigin.prepare(request, response, own ? READS : ServiceCalls.METHODS)) {
            callback.succeeded();
        } else if (own) {
            getServer().getThreadPool().execute(() -> handleBlocking(request, response, callback));
        } else {
            calls.serve(
                    service,
                    slash < 0 ? "" : path.substring(slash + 1),
                    request,
                    new Responder(request, response, callback));
        }
        return true;
    }

    private void handleBlocking(Request request, Response response, Callback callback) {
        try {
            if (!super.handle(request, response, callback)) {
                Response.writeError(request, response, callback, 404);
            }
        } catch (Throwable e) {
            callback.failed(e);
        }
    }
}
