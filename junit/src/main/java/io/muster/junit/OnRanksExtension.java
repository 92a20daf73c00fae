package io.muster.junit;

import io.muster.Communicator;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Makes a test of each size that {@link OnRanks} names. */
final class OnRanksExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), OnRanks.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        OnRanks options = AnnotationSupport.findAnnotation(context.getTestMethod(), OnRanks.class)
                .orElseThrow();
        if (options.value().length == 0) {
            throw new ExtensionConfigurationException("@OnRanks names no size. Write, say, @OnRanks({1, 2, 5}).");
        }
        return Arrays.stream(options.value()).mapToObj(size -> new OneSize(size, options));
    }

    private record OneSize(int size, OnRanks options)
            implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
        @Override
        public String getDisplayName(int invocation) {
            return size + (size == 1 ? " rank" : " ranks");
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Communicator.class
                    && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
        }

        /** Each rank puts its own in that place. */
        @Override
        public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return null;
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
            invocation.skip();
            Ranks ranks = Ranks.of(size);
            Arrays.stream(options.settings()).forEach(ranks::assign);
            if (!options.timeout().isEmpty()) {
                ranks.within(Ranks.parseTimeout(options.timeout()));
            }
            Ranks.Body body = world -> invoke(call, world);
            if (options.processes()) {
                RankJvm.run(ranks, context.getUniqueId(), body);
            } else {
                ranks.run(body);
            }
        }

        private static void invoke(ReflectiveInvocationContext<Method> call, Communicator world) {
            Object[] arguments = call.getArguments().toArray();
            Class<?>[] types = call.getExecutable().getParameterTypes();
            Arrays.setAll(arguments, index -> types[index] == Communicator.class ? world : arguments[index]);
            ReflectionSupport.invokeMethod(
                    call.getExecutable(), call.getTarget().orElse(null), arguments);
        }
    }
}
