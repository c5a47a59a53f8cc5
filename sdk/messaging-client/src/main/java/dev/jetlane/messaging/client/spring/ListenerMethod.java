package dev.jetlane.messaging.client.spring;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.MessageHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Calls one {@link JetlaneListener} method, with the message in the form that its parameters ask for. */
final class ListenerMethod implements MessageHandler {
    private final Object bean;
    private final Method method;
    private final List<Function<Message, @Nullable Object>> arguments;

    ListenerMethod(Object bean, Method declared) {
        Class<?>[] types = declared.getParameterTypes();
        if (types.length != 1 && !(types.length == 2 && types[1] == Message.class)) {
            throw new IllegalStateException(
                    "@JetlaneListener method %s must take the value, or the value and the Message".formatted(declared));
        }
        if (declared.getReturnType() != void.class) {
            throw new IllegalStateException(
                    "@JetlaneListener method %s must be void, since returning acknowledges the message"
                            .formatted(declared));
        }
        this.bean = bean;
        this.method = AopUtils.selectInvocableMethod(declared, bean.getClass());
        this.arguments = Arrays.stream(declared.getGenericParameterTypes())
                .map(ListenerMethod::argument)
                .toList();
        ReflectionUtils.makeAccessible(method);
    }

    private static Function<Message, @Nullable Object> argument(Type type) {
        if (type.equals(Message.class)) {
            return message -> message;
        }
        if (type.equals(String.class)) {
            return Message::text;
        }
        if (type.equals(byte[].class)) {
            return Message::valueBytes;
        }
        ObjectReader reader = JsonMapper.shared().readerFor(JsonMapper.shared().constructType(type));
        return message -> message.valueBytes() == null ? null : reader.readValue(message.valueBytes());
    }

    @Override
    public void handle(Message message) throws Exception {
        try {
            method.invoke(
                    bean,
                    arguments.stream().map(argument -> argument.apply(message)).toArray());
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
        }
    }
}
