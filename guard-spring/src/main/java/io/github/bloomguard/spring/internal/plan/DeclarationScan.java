package io.github.bloomguard.spring.internal.plan;

import io.github.bloomguard.spring.internal.pool.PoolWrapping;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Looks for declarations before any bean exists, since a pool must be wrapped before anything is given it. */
public final class DeclarationScan {
    private static final List<String> LIBRARIES =
            List.of("java.", "javax.", "jakarta.", "org.springframework.", "io.micrometer.");

    private DeclarationScan() {}

    /** Finds what the beans' definitions show, and adds what the properties declare. */
    public static PoolWrapping.Declared of(ConfigurableListableBeanFactory beans, PoolWrapping.Declared byProperties) {
        boolean anyGuard = byProperties.anyGuard();
        Set<String> named = new HashSet<>(byProperties.named());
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
