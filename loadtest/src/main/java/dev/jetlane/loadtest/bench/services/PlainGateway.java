package dev.jetlane.loadtest.bench.services;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jetty.autoconfigure.servlet.JettyServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * The baseline behind Spring MVC, on the same Jetty as Jetlane's gateway and with no filters or metrics. Arguments: its
 * port, and the members' addresses.
 */
@RestController
@ImportAutoConfiguration({
    DispatcherServletAutoConfiguration.class,
    HttpMessageConvertersAutoConfiguration.class,
    JettyServletWebServerAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
})
class PlainGateway {
    private final PlainDispatcher dispatcher;

    PlainGateway(@Value("${members}") String members) {
        dispatcher = new PlainDispatcher(List.of(members.split(",")));
    }

    public static void main(String[] arguments) {
        SpringApplication.run(
                PlainGateway.class,
                "--server.address=127.0.0.1",
                "--server.port=" + arguments[0],
                "--members=" + arguments[1],
                "--spring.mvc.formcontent.filter.enabled=false",
                "--spring.mvc.publish-request-handled-events=false");
        System.out.println("Serving");
    }

    @GetMapping(path = "/machinestatus/{serial}", produces = "application/json")
    CompletableFuture<byte[]> status(@PathVariable String serial) {
        return dispatcher.ask(serial);
    }
}
