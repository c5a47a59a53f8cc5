package dev.jetlane.gateway.http;

import dev.jetlane.gateway.tokens.Tokens;
import jakarta.servlet.DispatcherType;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Puts the tokens in front of everything but the console and health, and makes the server's own errors problems too. */
@Configuration(proxyBeanMethods = false)
@Import(ProblemAdvice.class)
public class HttpConfiguration {

    @Bean
    FilterRegistrationBean<TokenGate> tokenFilter(Tokens tokens) {
        var registration = new FilterRegistrationBean<>(new TokenGate(tokens));
        registration.addUrlPatterns("/api/*");
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
        return registration;
    }

    @Bean
    WebMvcConfigurer tokenInterceptor(Tokens tokens) {
        return new WebMvcConfigurer() {
            @Override
            public void addInterceptors(InterceptorRegistry registry) {
                // First, so that it hears of refusals too.
                registry.addInterceptor(new AuditLog()).addPathPatterns("/api/**");
                registry.addInterceptor(new TokenGate(tokens)).excludePathPatterns("/", "/console/**", "/actuator/**");
            }
        };
    }

    @Bean
    JettyServerCustomizer plainJetty() {
        return server -> {
            server.setErrorHandler(HttpConfiguration::writeProblem);
            server.addBean(new StalledReaders(server));
            for (Connector connector : server.getConnectors()) {
                var http = connector
                        .getConnectionFactory(HttpConnectionFactory.class)
                        .getHttpConfiguration();
                // Asking for a query parameter would otherwise use up a body that calls itself a form.
                http.setFormEncodedMethods();
                // The cache takes 100 kB for each connection, and an overloaded gateway has thousands.
                http.setHeaderCacheSize(0);
            }
        };
    }

    private static boolean writeProblem(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        Object reason = status < 500 ? request.getAttribute(ErrorHandler.ERROR_MESSAGE) : null;
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, Problems.MEDIA_TYPE);
        byte[] body = Problems.body(status, Objects.toString(reason, "The gateway cannot answer at present"));
        response.write(true, ByteBuffer.wrap(body), callback);
        return true;
    }
}
