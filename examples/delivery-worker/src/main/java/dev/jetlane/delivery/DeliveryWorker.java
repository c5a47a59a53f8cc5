package dev.jetlane.delivery;

import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.spring.JetlaneListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Delivers parcels, which here means that it logs them. */
@SpringBootApplication(proxyBeanMethods = false)
public class DeliveryWorker {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryWorker.class);

    record Order(String parcelNumber, int articlesNumber) {}

    public static void main(String[] arguments) {
        SpringApplication.run(DeliveryWorker.class, arguments);
    }

    @JetlaneListener(topic = "${orders-topic:delivery-orders-topic}", subscription = "delivery", mode = Mode.SHARED)
    void deliver(Order order) {
        LOG.info("Delivered parcel {} with {} articles", order.parcelNumber(), order.articlesNumber());
    }
}
