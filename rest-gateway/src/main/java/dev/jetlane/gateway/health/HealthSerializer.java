package dev.jetlane.gateway.health;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.springframework.boot.health.actuate.endpoint.CompositeHealthDescriptor;
import org.springframework.boot.health.actuate.endpoint.HealthDescriptor;
import org.springframework.boot.health.actuate.endpoint.IndicatedHealthDescriptor;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/** Writes a group's health in its documented shape, with {@code waitingFor} beside the status. */
final class HealthSerializer extends ValueSerializer<CompositeHealthDescriptor> {
    static final String WAITING_FOR = "waitingFor";

    @Override
    public void serialize(CompositeHealthDescriptor health, JsonGenerator json, SerializationContext context) {
        json.writeStartObject();
        json.writeStringProperty("status", health.getStatus().getCode());
        json.writeArrayPropertyStart(WAITING_FOR);
        Map<String, HealthDescriptor> components = requireNonNullElse(health.getComponents(), Map.of());
        for (HealthDescriptor component : components.values()) {
            if (component instanceof IndicatedHealthDescriptor indicated
                    && indicated.getDetails().get(WAITING_FOR) instanceof List<?> reasons) {
                reasons.forEach(reason -> json.writeString(reason.toString()));
            }
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
