package dev.jetlane.gateway.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Tells whether the caller of a request that is being answered has closed its connection. Jetty would find out only when it
 * writes. Use it on the request's thread, after reading the body.
 */
public record CallerWatch(HttpServletRequest request, HttpServletResponse response) {
    public boolean isGone() {
        EndPoint connection = ServletContextRequest.getServletContextRequest(request)
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint();
        try {
            int read = connection.fill(BufferUtil.allocate(1));
            if (read > 0) {
                // That was the start of a pipelined request, which the caller sends again on a new connection.
                response.setHeader("Connection", "close");
            }
            return read < 0;
        } catch (IOException broken) {
            return true;
        }
    }
}
