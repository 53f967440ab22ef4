package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.pool.PoolWrapping;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** Looks for declarations before any bean exists, since a pool must be wrapped before anything is given it. */
public final class EarlyDeclarations {
    private static final List<String> LIBRARIES =
            List.of("java.", "javax.", "jakarta.", "org.springframework.", "io.micrometer.");

    private EarlyDeclarations() {}

    /** Finds what the properties and the beans' definitions show. */
    public static PoolWrapping.Declared of(ConfigurableListableBeanFactory beans, Environment environment) {
        BloomGuardProperties properties = BloomGuardProperties.of(environment);
        if (properties == null || properties.allOff() || !properties.jdbcPlugin()) {
            return new PoolWrapping.Declared(false, Set.of());
        }
        boolean anyGuard = !properties.declared().isEmpty();
        Set<String> named = new HashSet<>();
        properties.declared().values().forEach(guard -> named.add(Objects.requireNonNullElse(guard.dataSource(), "")));
        for (String name : beans.getBeanDefinitionNames()) {
            if (beans.getBeanDefinition(name).isAbstract()) {
                continue;
            }
            Class<?> type = beans.getType(name, false);
            Collection<Declaration> declarations =
                    type == null ? List.of() : Declaration.allOf(type).values();
            declarations.forEach(
                    declaration -> named.add(declaration.annotation().dataSource()));
            anyGuard |= !declarations.isEmpty() || hidesItsClass(beans.getBeanDefinition(name), type);
        }
        return new PoolWrapping.Declared(anyGuard, named);
    }

    /** The application's own bean method may return, as one of its interfaces, a class that declares a guard. */
    private static boolean hidesItsClass(BeanDefinition definition, @Nullable Class<?> type) {
        if (type == null) {
            return true;
        }
        return definition instanceof AnnotatedBeanDefinition annotated
                && annotated.getFactoryMethodMetadata() != null
                && (type == Object.class || (Modifier.isAbstract(type.getModifiers()) && !isLibrary(type.getName())))
                && !isLibrary(annotated.getFactoryMethodMetadata().getDeclaringClassName());
    }

    private static boolean isLibrary(String className) {
        return LIBRARIES.stream().anyMatch(className::startsWith);
    }
}
