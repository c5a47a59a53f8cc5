package dev.jetlane.gateway.http;

import dev.jetlane.gateway.tokens.Bearer;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.gateway.tokens.TokenRejected;
import dev.jetlane.gateway.tokens.Tokens;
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
import java.util.concurrent.CompletionException;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Guards {@code /api}. As a filter it turns away callers with no token before they learn which paths exist; as an
 * interceptor it holds each handler to what it {@link Needs}. Both run again when a long poll has its result.
 */
record TokenGate(Tokens tokens) implements Filter, HandlerInterceptor {
    static Grant grantOf(ServletRequest request) {
        return request.getAttribute(Grant.ATTRIBUTE) instanceof Grant grant ? grant : Grant.NONE;
    }

    static Access neededBy(Object handler) {
        return Optional.of(handler)
                .filter(HandlerMethod.class::isInstance)
                .map(HandlerMethod.class::cast)
                .flatMap(method -> Optional.ofNullable(method.getMethodAnnotation(Needs.class))
                        .or(() -> Optional.ofNullable(method.getBeanType().getAnnotation(Needs.class))))
                .map(Needs::value)
                .orElse(Access.ADMIN);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            request.setAttribute(Grant.ATTRIBUTE, check((HttpServletRequest) request));
        } catch (TokenRejected | CompletionException e) {
            TokenRejected rejected = TokenRejected.causing(e);
            Problems.write((HttpServletResponse) response, rejected.status(), rejected.detail());
            return;
        }
        chain.doFilter(request, response);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        Grant grant = grantOf(request);
        Access needed = neededBy(handler);
        Map<?, ?> variables =
                request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> found
                        ? found
                        : Map.of();
        if (grant.kind() == Grant.Kind.NONE) {
            Problems.write(response, 401, TokenRejected.UNKNOWN.detail());
        } else if (!needed.isIn(grant, variables)) {
            Problems.write(response, 403, needed.refusalOf(grant));
        } else {
            return true;
        }
        return false;
    }

    private Grant check(HttpServletRequest request) {
        boolean live = Bearer.isLiveRead(request.getMethod(), request.getHeader("Accept"));
        Bearer bearer = Bearer.of(request.getHeader("Authorization"), live ? request.getQueryString() : null);
        if (bearer == null) {
            throw TokenRejected.UNKNOWN;
        }
        return tokens.checkForApi(bearer).join();
    }
}
