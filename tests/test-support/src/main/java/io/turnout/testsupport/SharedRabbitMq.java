package io.turnout.testsupport;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a {@link RabbitMqNode} to each constructor or method that has such a parameter, under
 * {@code @ExtendWith(SharedRabbitMq.class)}. The whole run shares one node, started on first use.
 */
public final class SharedRabbitMq implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == RabbitMqNode.class;
    }

    @Override
    public RabbitMqNode resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(Namespace.GLOBAL)
                .getOrComputeIfAbsent(RabbitMqNode.class, key -> RabbitMqNode.start(), RabbitMqNode.class);
    }
}
