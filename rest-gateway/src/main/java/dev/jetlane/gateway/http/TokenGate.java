package dev.jetlane.gateway.http;

import dev.jetlane.state.Namespace;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Guards {@code /api}. As a filter it turns away callers with no token before they learn which paths exist; as an
 * interceptor it holds each handler to what it {@link Needs}.
 */
record TokenGate(Tokens tokens) implements Filter, HandlerInterceptor {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (admits((HttpServletRequest) request, (HttpServletResponse) response, Access.DATA)) {
            chain.doFilter(request, response);
        }
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        Access needed = Optional.of(handler)
                .filter(HandlerMethod.class::isInstance)
                .map(HandlerMethod.class::cast)
                .flatMap(method -> Optional.ofNullable(method.getMethodAnnotation(Needs.class))
                        .or(() -> Optional.ofNullable(method.getBeanType().getAnnotation(Needs.class))))
                .map(Needs::value)
                .orElse(Access.ADMIN);
        request.setAttribute(Access.ATTRIBUTE, tokens.accessOf(request));
        return admits(request, response, namesDeadLetters(request) ? Access.ADMIN : needed);
    }

    /** Dead letters are the admin's, by whichever path their topic is reached. */
    private static boolean namesDeadLetters(HttpServletRequest request) {
        return request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> variables
                && variables.get("topic") instanceof String topic
                && Namespace.holdsDeadLetters(topic);
    }

    private boolean admits(HttpServletRequest request, HttpServletResponse response, Access needed) throws IOException {
        Access access = tokens.accessOf(request);
        if (access == Access.NONE) {
            Problems.write(response, 401, "Send a valid token as 'Authorization: Bearer TOKEN'");
        } else if (!access.includes(needed)) {
            Problems.write(response, 403, "The data token may not do this; use JETLANE_TOKEN");
        }
        return access != Access.NONE && access.includes(needed);
    }
}
