package io.turnout.testkit;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Starts a server when a parameter first asks for it, and stops it with the test or class that asked. */
final class TurnoutExtension implements ParameterResolver, AfterEachCallback, AfterAllCallback {
    private static final Namespace NAMESPACE = Namespace.create(TurnoutExtension.class);

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestServer.class;
    }

    /** The options are the key, so a test with options of its own does not get its class's server. */
    @Override
    public TestServer resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                        options(context),
                        options -> TestServer.start(options.user(), options.password(), options.virtualHosts()),
                        TestServer.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        stop(context);
    }

    /** JUnit closes stored values itself only from 5.13 on. */
    private static void stop(ExtensionContext context) {
        Optional.ofNullable(context.getStore(NAMESPACE).remove(options(context), TestServer.class))
                .ifPresent(TestServer::close);
    }

    private static WithTurnout options(ExtensionContext context) {
        return Stream.iterate(Optional.of(context), Optional::isPresent, at -> at.flatMap(ExtensionContext::getParent))
                .flatMap(at ->
                        AnnotationSupport.findAnnotation(at.orElseThrow().getElement(), WithTurnout.class).stream())
                .findFirst()
                .orElseThrow();
    }
}
